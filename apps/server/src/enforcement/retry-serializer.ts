import { SingleFlight } from '#common/single-flight';
import type { DecideRequest } from '#contract';

/**
 * Makes a retry wait for the in-flight request with the same `call_id`. During a judgment the task
 * is recorded but the decision is not, so a retry would record the task again as the newest.
 */
export class RetrySerializer<Result> {
  private readonly inFlight = new SingleFlight<Result>();

  run(request: DecideRequest, attempt: () => Promise<Result>): Promise<Result> {
    const { agent_id, session_id, call_id, task } = request;
    if (!call_id || !task) return attempt();
    const key = `${agent_id}\n${session_id}\n${call_id}`;
    const { result, merged } = this.inFlight.run(key, attempt);
    // The retry runs itself instead of sharing `result`, so that it sees the current state.
    return merged ? result.then(attempt, attempt) : result;
  }
}
