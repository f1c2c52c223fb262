import { Global, Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { LedgerDatabase, LedgerWriter } from '#ledger';
import { Runtime } from '../runtime.js';
import { getInstruments } from '../telemetry/instruments.js';
import { createDisconnectWarning, createPoolConfig, createSharedPoolConfig } from './connection.js';
import { HealthRepository } from './health.repository.js';

function createLedgerWriter(runtime: Runtime): LedgerWriter {
  const { databaseUrl, configured, log } = runtime;
  const store = new LedgerDatabase(createPoolConfig(databaseUrl), createDisconnectWarning(runtime));
  return new LedgerWriter(store, configured.policy, ({ id, type, agent_id, transitions }) => {
    if (transitions.length === 0) return;
    for (const { relation, to } of transitions)
      getInstruments().transitions.add(1, { relation, to });
    log.info({ event_id: id, type, agent_id, transitions }, 'relations moved');
  });
}

/** The shared TypeORM pool, and the writer, whose dedicated connection also awaits replication. */
@Global()
@Module({
  imports: [
    TypeOrmModule.forRootAsync({
      inject: [Runtime],
      useFactory: (runtime: Runtime) => ({
        type: 'postgres',
        extra: createSharedPoolConfig(runtime.databaseUrl),
        parseInt8: true,
        installExtensions: false,
        autoLoadEntities: true,
        retryAttempts: 0,
        poolErrorHandler: createDisconnectWarning(runtime),
      }),
    }),
  ],
  providers: [
    HealthRepository,
    { provide: LedgerWriter, inject: [Runtime], useFactory: createLedgerWriter },
  ],
  exports: [HealthRepository, LedgerWriter],
})
export class DatabaseModule {}
