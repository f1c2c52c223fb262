import { deriveResultFacts, type ResultFacts, type ToolResult } from '#engine';

/** The result arrives as JSON, because a structured clone cannot hold a `RawNumber`. */
export default (json: string): ResultFacts => deriveResultFacts(JSON.parse(json) as ToolResult);
