import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import * as api from '#contract';
import { type Caller, CurrentCaller } from '../../auth/caller.js';
import { Route } from '../../auth/route.js';
import { proxyRoles as access } from '../access.js';
import { MetricsService } from './metrics.service.js';
import { TracesService } from './traces.service.js';

@Controller('v1')
export class TracesController {
  constructor(
    private readonly traces: TracesService,
    private readonly metricsService: MetricsService,
  ) {}

  @Get('traces')
  @Route("The gateway's calls, newest first", api.traceSummary.array(), { access })
  listTraces(
    @CurrentCaller() caller: Caller,
    @Query({ schema: api.tracesQuery }) query: api.TracesQuery,
  ): Promise<api.TraceSummary[]> {
    return this.traces.listTraces(caller, query);
  }

  @Get('traces/:id')
  @Route('One call, with its labels', api.traceView, { access })
  getTrace(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<api.TraceView> {
    return this.traces.getTrace(caller, id);
  }

  @Post('feedback')
  @Route('Label a call with its right answer', api.feedbackReply, { access })
  labelTrace(
    @CurrentCaller() caller: Caller,
    @Body({ schema: api.feedbackRequest }) { trace_id, label }: api.FeedbackRequest,
  ): Promise<api.FeedbackReply> {
    return this.traces.labelTrace(caller, trace_id, label);
  }

  @Get('metrics')
  @Route('Sums over the traces that the key can read', api.proxyMetrics, { access })
  getMetrics(@CurrentCaller() caller: Caller): Promise<api.ProxyMetrics> {
    return this.metricsService.getMetrics(caller);
  }
}
