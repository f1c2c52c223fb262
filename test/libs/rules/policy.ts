import { parsePolicy } from '#policy';
import { createSession } from '../context/session.js';

/** A policy file with `sections`. JSON is YAML. */
export const formatPolicy = (sections, version = 1) =>
  JSON.stringify({ extends: 'balanced', name: 'company', version, ...sections });

export const createRuleSession = (sections) =>
  createSession({}, parsePolicy(formatPolicy(sections), 'company.yaml'));

export const refundLimit = {
  history: {
    refunds: {
      tools: ['refund_order'],
      per: 'agent',
      seconds: 86_400,
      fields: { amount: 'input.amount' },
    },
  },
  rules: [
    { id: 'small', tools: ['refund_order'], when: 'input.amount <= 500', effect: 'allow' },
    { id: 'large', tools: ['refund_order'], when: 'input.amount > 500', effect: 'ask' },
    {
      id: 'daily',
      tools: ['refund_order'],
      when: 'history.refunds.sum.amount + input.amount > 2000',
      effect: 'deny',
      message: 'The daily refund limit is used up',
    },
  ],
};
