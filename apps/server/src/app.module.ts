import { type DynamicModule, Module } from '@nestjs/common';
import { AdaptersModule } from './adapters/adapters.module.js';
import { AdmissionModule } from './admission/admission.module.js';
import { AuditModule } from './audit/audit.module.js';
import { AuthModule } from './auth/auth.module.js';
import { EnforcementModule } from './enforcement/enforcement.module.js';
import { JevProxyModule } from './jev-proxy/jev-proxy.module.js';
import { NotificationsModule } from './notifications/notifications.module.js';
import { DatabaseModule } from './platform/database/database.module.js';
import { Runtime } from './platform/runtime.js';
import { PoliciesModule } from './policies/policies.module.js';
import { RelationsModule } from './relations/relations.module.js';
import { ReviewsModule } from './reviews/reviews.module.js';
import { StatusModule } from './status/status.module.js';

@Module({
  imports: [
    DatabaseModule,
    AuthModule,
    EnforcementModule,
    AdmissionModule,
    RelationsModule,
    ReviewsModule,
    NotificationsModule,
    PoliciesModule,
    AuditModule,
    AdaptersModule,
    JevProxyModule,
    StatusModule,
  ],
})
export class AppModule {
  static forRoot(runtime: Runtime): DynamicModule {
    const providers = [{ provide: Runtime, useValue: runtime }];
    return { module: AppModule, global: true, providers, exports: [Runtime] };
  }
}
