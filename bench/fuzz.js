// Mutated input for every route and for the guard, with memory and time capped. See docs/faults.md.
import { fuzzGuard } from './fuzz/guard.js';
import { fuzzRequests } from './fuzz/requests.js';
import { parseIntegerOptions } from './support/options.js';
import { createRandom } from './support/random.js';

const options = parseIntegerOptions({
  seed: 1,
  rounds: 100,
  inputs: 50_000,
  megabytes: 512,
  seconds: 30,
});
const requests = await fuzzRequests(createRandom(`requests/${options.seed}`), options);
const guard = await fuzzGuard(createRandom(`guard/${options.seed}`), options);
console.log(JSON.stringify({ ...options, requests, guard }, null, 2));
process.exitCode = requests.failures.length + guard.failures.length > 0 ? 1 : 0;
