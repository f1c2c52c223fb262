import { Body, Controller, Get, Post, Query, StreamableFile } from '@nestjs/common';
import { z } from 'zod';
import * as api from '#contract';
import { type Caller, CurrentCaller } from '../auth/caller.js';
import { Route } from '../auth/route.js';
import { LiteralAgentIdPipe } from '../ledger/literal-names.pipe.js';
import { DisconnectSignal } from '../platform/http/disconnect-signal.js';
import { AuditService } from './audit.service.js';
import { CheckpointsService } from './checkpoints.service.js';
import { ErasuresService } from './erasures.service.js';
import { RetentionService } from './retention.service.js';
import { SearchRepository } from './search.repository.js';

const mediaTypes = { jsonl: 'application/x-ndjson', csv: 'text/csv; charset=utf-8' };

@Controller('v1')
export class AuditController {
  constructor(
    private readonly audits: AuditService,
    private readonly checkpoints: CheckpointsService,
    private readonly erasures: ErasuresService,
    private readonly retention: RetentionService,
    private readonly search: SearchRepository,
  ) {}

  @Get('ledger')
  @Route('List the events of all agents, newest first', api.createPageSchema(api.eventView), {
    access: ['reviewer'],
  })
  listEvents(
    @CurrentCaller() caller: Caller,
    @Query({ schema: api.ledgerQuery, pipes: [LiteralAgentIdPipe] }) query: api.LedgerQuery,
  ): Promise<api.Page<api.EventView>> {
    return this.search.searchEvents(query, caller.scopes);
  }

  @Get('audit/verify')
  @Route('Replay the ledger and check it', api.verification, { access: [] })
  verifyLedger(@DisconnectSignal() signal: AbortSignal): Promise<api.Verification> {
    return this.audits.verifyLedger(signal);
  }

  @Post('audit/checkpoints')
  @Route("Sign every chain's head now", api.signing, { access: [] })
  signCheckpoint(): Promise<api.Signing> {
    return this.checkpoints.signCheckpoint();
  }

  @Post('audit/erasures')
  @Route("Erase one event's text", api.erasureReply, { access: [] })
  eraseText(
    @CurrentCaller() caller: Caller,
    @Body({ schema: api.erasureRequest }) request: api.ErasureRequest,
  ): Promise<api.ErasureReply> {
    return this.erasures.eraseText(caller, request);
  }

  @Post('audit/archives')
  @Route('Move old events into archive files', api.archiveReply, { access: [] })
  archiveEvents(
    @Body({ schema: api.archiveRequest }) request: api.ArchiveRequest,
  ): Promise<api.ArchiveReply> {
    return this.retention.archiveEvents(request);
  }

  @Get('audit/export')
  @Route('Stream the whole ledger as JSON Lines or CSV', z.string(), { access: [] })
  exportLedger(@Query({ schema: api.exportQuery }) { format }: api.ExportQuery): StreamableFile {
    return new StreamableFile(this.audits.exportLedger(format), {
      type: mediaTypes[format],
      disposition: `attachment; filename="ledger.${format}"`,
    });
  }
}
