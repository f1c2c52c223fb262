// `npm run build`
import { buildProject } from './compiler.js';
import { installIfStale } from './dependencies.js';

installIfStale();
buildProject();
