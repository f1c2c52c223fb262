import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Role } from '#contract';

@Entity('keys')
export class KeyEntity {
  @PrimaryColumn('uuid') id!: string;
  @Column('text') hash!: string;
  @Column('text') name!: string;
  @Column('text') role!: Role;
  @Column('text', { nullable: true }) agent_id!: string | null;
  @Column('text', { nullable: true }) source!: string | null;
  @Column('integer', { nullable: true }) reliability_ppm!: number | null;
  @Column('text', { array: true, nullable: true }) scopes!: string[] | null;
  @Column('boolean') sets_task!: boolean;
  @Column('timestamptz') created_at!: Date;
  @Column('timestamptz', { nullable: true }) revoked_at!: Date | null;
}
