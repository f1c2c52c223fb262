import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import * as api from '#contract';
import { Route } from '../auth/route.js';
import { slicePage } from '../platform/http/pagination.js';
import { ReplayService } from './replay.service.js';

const access = ['reviewer'] as const;

@Controller('v1/replay')
export class ReplayController {
  constructor(private readonly replays: ReplayService) {}

  @Get('fixtures')
  @Route('List the shipped scenarios', api.createPageSchema(api.fixtureSummary), { access })
  async listFixtures(
    @Query({ schema: api.listQuery }) query: api.ListQuery,
  ): Promise<api.Page<api.FixtureSummary>> {
    return slicePage(await this.replays.listFixtures(), query);
  }

  @Get('fixtures/:name')
  @Route('Replay a shipped scenario', api.replayResult, { access })
  getFixture(@Param('name', { schema: api.identifier }) name: string): Promise<api.ReplayResult> {
    return this.replays.getFixture(name);
  }

  @Post()
  @Route('Replay a YAML or CSV scenario', api.replayResult, { access })
  replayUpload(
    @Body({ schema: api.replayRequest }) request: api.ReplayRequest,
  ): Promise<api.ReplayResult> {
    return this.replays.replayUpload(request);
  }
}
