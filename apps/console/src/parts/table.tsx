import type { ReactNode } from 'react';
import { PagedList, type PagedProps } from './page.js';

interface TableProps<Row> {
  rows: Row[];
  getKey: (row: Row) => string;
  /** Cell renderers by heading. On narrow screens a row is a card, labelled with the headings. */
  columns: Record<string, (row: Row) => ReactNode>;
}

export const Table = <Row,>({ rows, getKey, columns }: TableProps<Row>): ReactNode => (
  <table className="table">
    <thead>
      <tr>
        {Object.keys(columns).map((name) => (
          <th key={name}>{name}</th>
        ))}
      </tr>
    </thead>
    <tbody>
      {rows.map((row) => (
        <tr key={getKey(row)}>
          {Object.entries(columns).map(([name, renderCell]) => (
            <td key={name} data-label={name}>
              <div>{renderCell(row)}</div>
            </td>
          ))}
        </tr>
      ))}
    </tbody>
  </table>
);

type PagedTableProps<Row> = Omit<TableProps<Row>, 'rows'> & PagedProps<Row>;

export const PagedTable = <Row,>({ pages, empty, ...table }: PagedTableProps<Row>): ReactNode => (
  <PagedList pages={pages} empty={empty}>
    {(rows) => <Table rows={rows} {...table} />}
  </PagedList>
);

export const DescriptionList = ({
  children,
}: {
  children: Record<string, ReactNode>;
}): ReactNode => (
  <dl className="facts">
    {Object.entries(children).map(
      ([name, value]) =>
        value != null &&
        value !== false && (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ),
    )}
  </dl>
);
