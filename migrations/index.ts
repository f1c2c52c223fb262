import { Ledger1798848000000 } from './1798848000000-ledger.js';
import { Notices1799020800000 } from './1799020800000-notices.js';
import { Audit1799020800001 } from './1799020800001-audit.js';
import { Shadow1799020800002 } from './1799020800002-shadow.js';
import { Proxy1799020800010 } from './1799020800010-proxy.js';
import { Tasks1799020800011 } from './1799020800011-tasks.js';
import { Classifications1799020800012 } from './1799020800012-classifications.js';
import { Console1799020800020 } from './1799020800020-console.js';
import { Transitions1799020800021 } from './1799020800021-transitions.js';
import { Fleet1799020800030 } from './1799020800030-fleet.js';
import { Retention1799020800040 } from './1799020800040-retention.js';
import { ReliabilityNotices1799280000010 } from './1799280000010-reliability-notices.js';
import { Context1799366400000 } from './1799366400000-context.js';

export const migrations = [
  Ledger1798848000000,
  Notices1799020800000,
  Audit1799020800001,
  Shadow1799020800002,
  Proxy1799020800010,
  Tasks1799020800011,
  Classifications1799020800012,
  Console1799020800020,
  Transitions1799020800021,
  Fleet1799020800030,
  Retention1799020800040,
  ReliabilityNotices1799280000010,
  Context1799366400000,
];
