import { renderHtml } from './markup.js';

// The Okabe-Ito palette, which is distinguishable with colour blindness.
export const style = renderHtml`
:root { color-scheme: light dark; --rule: #8884; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 68rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2.2rem; border-bottom: 1px solid var(--rule); }
p, .bars { max-width: 48rem; }
figure { margin: 1.4rem 0; overflow-x: auto; }
figcaption { font-weight: 600; margin-bottom: .4rem; }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { padding: .3rem .7rem; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; }
td { white-space: nowrap; }
td.long { white-space: normal; overflow-wrap: anywhere; min-width: 14rem; }
.number { text-align: right; }
.c0 { color: #0072b2; } .c1 { color: #e69f00; } .c2 { color: #009e73; }
.c3 { color: #cc79a7; } .c4 { color: #56b4e9; } .c5 { color: #d55e00; }
i { display: inline-block; background: currentColor; }
.key { display: flex; flex-wrap: wrap; gap: 0 1.2rem; margin: 0 0 .6rem; font-size: 14px; }
.key i { width: .75em; height: .75em; margin-right: .4em; }
.bars { display: grid; grid-template-columns: fit-content(35%) 1fr; gap: .6rem .8rem; align-items: center; font-size: 14px; overflow-wrap: anywhere; }
.bar { position: relative; height: 18px; margin: 2px 9rem 2px 0; }
.bar i { display: block; height: 100%; min-width: 1px; }
.bar b { position: absolute; top: 5px; height: 8px; box-sizing: border-box; border: solid; border-width: 0 1px; background: linear-gradient(currentColor 0 0) center / 100% 1px no-repeat; }
.bar span { position: absolute; top: 0; padding-left: .5em; font-size: 13px; line-height: 18px; white-space: nowrap; }
`;
