import type { ResourceLimits } from 'node:worker_threads';
import { Piscina } from 'piscina';

interface WorkerOptions<Message> {
  resourceLimits: ResourceLimits;
  signal?: AbortSignal;
  onMessage?: (message: Message) => void;
}

/** A pool of one thread, which starts with the first task and runs the default export of `url`. */
export function createWorkerPool<Task, Result>(
  url: URL,
  resourceLimits?: ResourceLimits,
): Piscina<Task, Result> {
  const pool = new Piscina<Task, Result>({
    filename: url.href,
    resourceLimits,
    minThreads: 0,
    maxThreads: 1,
    idleTimeout: Infinity,
    // An idle thread that blocks in `Atomics.wait` never collects its garbage.
    atomics: 'disabled',
  });
  // If the thread fails to start, Piscina leaves its task queued; `destroy` rejects the task.
  return pool.on('error', (error: Error) => {
    process.emitWarning(error);
    void pool.destroy();
  });
}

/** Runs `task` on a new thread. Settles after the thread has exited and released its memory. */
export async function runInWorker<Task, Result, Message = never>(
  url: URL,
  task: Task,
  { resourceLimits, signal, onMessage }: WorkerOptions<Message>,
): Promise<Result> {
  const pool = createWorkerPool<Task, Result>(url, resourceLimits);
  if (onMessage) pool.on('message', onMessage);
  const result = pool.run(task, { signal });
  // `pool.destroy` would not wait for a thread that `signal` is terminating.
  const [thread] = pool.threads;
  try {
    return await result;
  } finally {
    await thread?.terminate();
  }
}
