import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import * as api from '#contract';
import { type Caller, CurrentCaller } from '../auth/caller.js';
import { Route } from '../auth/route.js';
import { LiteralNamesPipe } from '../ledger/literal-names.pipe.js';
import { AdmissionService } from './admission.service.js';
import { SourcesService } from './sources.service.js';

@Controller('v1')
export class AdmissionController {
  constructor(
    private readonly admission: AdmissionService,
    private readonly sources: SourcesService,
  ) {}

  @Post('evidence')
  @Route("Admit an outside detector's evidence", api.evidenceReply, { access: ['source'] })
  admitEvidence(
    @CurrentCaller() caller: Caller,
    @Body({ schema: api.evidenceRequest, pipes: [LiteralNamesPipe] }) request: api.EvidenceRequest,
  ): Promise<api.EvidenceReply> {
    return this.admission.admitEvidence(caller, request);
  }

  @Get('sources')
  @Route(
    "Each source's reliability, as people's verdicts measure it",
    api.createPageSchema(api.sourceView),
    { access: ['reviewer'] },
  )
  listSources(
    @CurrentCaller() caller: Caller,
    @Query({ schema: api.sourcesQuery }) query: api.SourcesQuery,
  ): Promise<api.Page<api.SourceView>> {
    return this.sources.listSources(caller, query);
  }
}
