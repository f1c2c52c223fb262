export const formatPercent = (fraction: number): string =>
  fraction.toLocaleString('en', { style: 'percent', maximumFractionDigits: 1 });
