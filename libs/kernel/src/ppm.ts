/** A probability in whole parts per million, so that thresholds compare exactly everywhere. */
export type Ppm = number;

export const toPpm = (probability: number): Ppm => Math.round(probability * 1_000_000);

export const fromPpm = (ppm: Ppm): number => ppm / 1_000_000;
