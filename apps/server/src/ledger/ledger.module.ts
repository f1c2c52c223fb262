import { Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { DecisionsRepository } from './decisions.repository.js';
import { DigestsService } from './digests.service.js';
import { AgentEntity, EventEntity } from './entities.js';
import { EventsRepository } from './events.repository.js';
import { LedgerRepository } from './ledger.repository.js';
import { LedgerService } from './ledger.service.js';
import { LiteralAgentIdPipe, LiteralNamesPipe } from './literal-names.pipe.js';
import { NamesRepository } from './names.repository.js';

const providers = [
  LedgerService,
  LedgerRepository,
  DigestsService,
  DecisionsRepository,
  EventsRepository,
  NamesRepository,
  LiteralNamesPipe,
  LiteralAgentIdPipe,
];

@Module({
  imports: [TypeOrmModule.forFeature([EventEntity, AgentEntity])],
  providers,
  exports: providers,
})
export class LedgerModule {}
