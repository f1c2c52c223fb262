import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** Paths of the private database's files in the home directory. */
export interface ClusterLayout {
  home: string;
  directory: string;
  data: string;
  password: string;
  lock: string;
  log: string;
  /** Contains the path of PostgreSQL's bin directory, for a service without the user's PATH. */
  programs: string;
  conda: string;
  /** Written after conda succeeds. Contains the installation path. */
  condaMarker: string;
}

export function getClusterLayout(home: string): ClusterLayout {
  const directory = resolve(home, 'postgres');
  return {
    home: resolve(home),
    directory,
    data: join(directory, 'data'),
    password: join(directory, 'password'),
    lock: join(directory, 'lock'),
    log: join(directory, 'log'),
    programs: join(directory, 'programs'),
    conda: join(directory, 'conda'),
    condaMarker: join(directory, 'conda', 'installed'),
  };
}

export function createClusterDirectory(layout: ClusterLayout): void {
  mkdirSync(layout.directory, { recursive: true, mode: 0o700 });
}
