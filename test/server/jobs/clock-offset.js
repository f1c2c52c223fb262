// Preloaded with --import. Shifts Date.now by the milliseconds in the file CLOCK_OFFSET_FILE.
const { readFileSync } = process.getBuiltinModule('node:fs');

const getSystemTime = Date.now;
Date.now = () => getSystemTime() + Number(readFileSync(process.env.CLOCK_OFFSET_FILE, 'utf8'));
