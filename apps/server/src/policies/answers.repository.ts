import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { DecisionEvent, LedgerEvent } from '#kernel';

const pageSize = 5_000;
const pageCountMax = 40;
const textBytesMax = 16_000;

// Each page reads a fixed number of rows, however few match, to stay within `statement_timeout`.
const pageSql = `
  SELECT page.id, CASE WHEN asked.body IS NOT NULL THEN page.body END AS answer,
    asked.body AS decision, asked.text
  FROM (SELECT * FROM ledger WHERE $1::uuid IS NULL OR id < $1 ORDER BY id DESC LIMIT ${pageSize}) page
  LEFT JOIN LATERAL (
    SELECT body, text FROM ledger
    WHERE page.type IN ('review', 'outcome') AND id = page.about
      AND body->>'verdict' = 'ask' AND octet_length(text) <= ${textBytesMax} OFFSET 0
  ) asked ON true
  ORDER BY page.id DESC`;

export interface StoredAnswer {
  /** A review or an outcome of `decision`, which asked. */
  answer: LedgerEvent;
  decision: DecisionEvent;
  text: string;
}

@Injectable()
export class AnswersRepository {
  constructor(private readonly database: DataSource) {}

  /** Those among the ledger's newest 200,000 events, oldest first. */
  async listAnswers(): Promise<StoredAnswer[]> {
    const answers: StoredAnswer[] = [];
    let cursor: string | undefined;
    for (let page = 0; page < pageCountMax; page++) {
      const rows = await this.database.query<(StoredAnswer & { id: string })[]>(pageSql, [cursor]);
      answers.push(...rows.filter(({ decision }) => decision !== null));
      cursor = rows[pageSize - 1]?.id;
      if (!cursor) break;
    }
    return answers.reverse();
  }
}
