import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { LedgerEvent, Relations } from '#kernel';
import type { StoredFacts } from '#ledger';

@Entity('ledger')
export class EventEntity {
  @PrimaryColumn('text') root!: string;
  @PrimaryColumn('bigint') seq!: number;
  @Column('uuid') id!: string;
  @Column('text') type!: LedgerEvent['type'];
  @Column('text') agent_id!: string;
  @Column('text', { nullable: true }) session_id!: string | null;
  @Column('text', { nullable: true }) scope!: string | null;
  @Column('uuid', { nullable: true }) about!: string | null;
  @Column('json') body!: LedgerEvent;
  @Column('text', { nullable: true }) text!: string | null;
  @Column('text') hash!: string;
}

/** The fold of a root agent's events, updated in the same commit. */
@Entity('agents')
export class AgentEntity {
  @PrimaryColumn('text') id!: string;
  @Column('bigint') version!: number;
  @Column('bigint') at!: number;
  @Column('text') hash!: string;
  @Column('json', { nullable: true }) facts!: StoredFacts;
  @Column('text') trust!: Relations['trust'];
  @Column('boolean') suspended!: boolean;
  @Column('bigint', { nullable: true }) due_at!: number | null;
}
