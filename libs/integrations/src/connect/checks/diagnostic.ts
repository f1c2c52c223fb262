export interface Diagnostic {
  check: string;
  status: 'ok' | 'warning' | 'fault';
  detail: string;
}

const createDiagnosticFactory =
  (status: Diagnostic['status']) =>
  (check: string, detail: string): Diagnostic => ({ check, status, detail });

export const createOk = createDiagnosticFactory('ok');
export const createWarning = createDiagnosticFactory('warning');
export const createFault = createDiagnosticFactory('fault');
