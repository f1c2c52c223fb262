import { Module } from '@nestjs/common';
import { JobsModule } from '../jobs/jobs.module.js';
import { LedgerModule } from '../ledger/ledger.module.js';
import { NotificationsController } from './notifications.controller.js';
import { NotificationsRepository } from './notifications.repository.js';
import { NotificationsService } from './notifications.service.js';
import { OutboxRepository } from './outbox.repository.js';
import { WebhookService } from './webhook.service.js';

@Module({
  imports: [JobsModule, LedgerModule],
  controllers: [NotificationsController],
  providers: [NotificationsRepository, NotificationsService, OutboxRepository, WebhookService],
})
export class NotificationsModule {}
