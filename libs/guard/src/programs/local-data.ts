import { defineProgram, type Program } from '../program.js';
import { deletesResource as rule } from './verbs.js';

/** Tools for which only the destructive commands have rules. */
export const localData: Program[] = [
  defineProgram('hdfs hadoop', { hasWordOptions: true }, [
    { rule, flags: '-rm -rmr -expunge -format' },
  ]),
  { names: 'dvc', hasHelp: true, cases: [{ rule, words: 'gc|destroy', unless: '--dry' }] },
  { names: 'drush', hasHelp: true, cases: [{ rule, words: 'sql-drop|sql:drop|site:install|si' }] },
];
