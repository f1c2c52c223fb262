import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import * as api from '#contract';
import { type Caller, CurrentCaller } from '../auth/caller.js';
import { Route } from '../auth/route.js';
import { LiteralNamesPipe } from '../ledger/literal-names.pipe.js';
import { CasesService } from './cases.service.js';
import { ReviewsService } from './reviews.service.js';

@Controller('v1/reviews')
export class ReviewsController {
  constructor(
    private readonly reviews: ReviewsService,
    private readonly cases: CasesService,
  ) {}

  @Get()
  @Route('List what waits for a person', api.reviewQueue, { access: ['reviewer'] })
  listCases(
    @CurrentCaller() caller: Caller,
    @Query({ schema: api.reviewsQuery, pipes: [LiteralNamesPipe] }) query: api.ReviewsQuery,
  ): Promise<api.ReviewQueue> {
    return this.cases.listCases(caller, query);
  }

  @Get(':decision_id')
  @Route('Read one case whole, or wait for its verdict', api.reviewCase, {
    access: ['agent', 'gateway', 'reviewer'],
  })
  getCase(
    @CurrentCaller() caller: Caller,
    @Param('decision_id') id: string,
    @Query({ schema: api.reviewWaitQuery }) query: api.ReviewWaitQuery,
  ): Promise<api.ReviewCase> {
    return this.cases.getCase(caller, id, query.wait_seconds);
  }

  @Post(':decision_id')
  @Route("Give a person's verdict on a call", api.review, { access: ['reviewer'] })
  submitReview(
    @CurrentCaller() caller: Caller,
    @Param('decision_id') id: string,
    @Body({ schema: api.reviewRequest }) request: api.ReviewRequest,
  ): Promise<api.Review> {
    return this.reviews.submitReview(caller, id, request);
  }
}
