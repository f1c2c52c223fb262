import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { Text } from './text.js';

export type Tone = 'good' | 'warn' | 'bad' | 'plain';

const labelsByTone: Record<Exclude<Tone, 'plain'>, string[]> = {
  good: ['allow', 'active', 'read_only', 'routine', 'approve'],
  warn: ['ask', 'warning', 'degraded', 'dangerous', 'hold', 'supervised', 'strike'],
  bad: ['deny', 'suspended', 'revoked', 'catastrophic', 'breach', 'accept'],
};

/** Each tone also has an icon, for users who cannot distinguish the colours. */
const icons: Record<Tone, string> = { good: '✓', warn: '▲', bad: '✕', plain: '○' };

export const getTone = (label: string): Tone =>
  (['good', 'warn', 'bad'] as const).find((tone) => labelsByTone[tone].includes(label)) ?? 'plain';

type BadgeProps = { children: string; tone?: Tone };

export const Badge = ({ children: label, tone = getTone(label) }: BadgeProps): ReactNode => (
  <span className={`badge ${tone}`}>
    <span aria-hidden>{icons[tone]}</span>
    <Text>{label.replaceAll('_', ' ')}</Text>
  </span>
);

export const AgentLink = ({ id }: { id: string }): ReactNode => (
  <Link to={`/agents/${encodeURIComponent(id)}`}>
    <Text>{id}</Text>
  </Link>
);
