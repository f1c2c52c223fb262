// npm runs this after an install and before packing. `npm pack` in a fresh clone runs it without
// the dev dependencies, so it may have to install the compiler itself.
import { buildProject, isBuilt } from './compiler.js';
import { installIfStale } from './dependencies.js';

if (!isBuilt()) {
  installIfStale();
  buildProject();
}
