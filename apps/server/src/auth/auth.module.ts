import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { TypeOrmModule } from '@nestjs/typeorm';
import { ConsoleSessionsController } from './console-sessions.controller.js';
import { ConsoleSessionsService } from './console-sessions.service.js';
import { ConsoleTokensRepository } from './console-tokens.repository.js';
import { KeyEntity } from './key.entity.js';
import { KeyGuard } from './key.guard.js';
import { KeysController } from './keys.controller.js';
import { KeysRepository } from './keys.repository.js';
import { KeysService } from './keys.service.js';

@Module({
  imports: [TypeOrmModule.forFeature([KeyEntity])],
  controllers: [KeysController, ConsoleSessionsController],
  providers: [
    KeysService,
    KeysRepository,
    ConsoleSessionsService,
    ConsoleTokensRepository,
    KeyGuard,
    { provide: APP_GUARD, useExisting: KeyGuard },
  ],
  exports: [KeysService],
})
export class AuthModule {}
