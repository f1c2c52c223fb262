import open from 'open';
import { ensureRunning } from '#local-runtime/daemon';
import { withService } from '../../service-client.js';

export interface LinkOptions {
  print?: boolean;
}

export async function openConsole(options: LinkOptions): Promise<void> {
  await ensureRunning(process.env, { waitMs: 120_000 });
  await withService(async (client) => showLink(await client.console.link(), options))();
}

export async function showLink(link: string, { print }: LinkOptions): Promise<void> {
  if (print) return console.log(link);
  console.log(`Opening the console. If no browser appears, use this link. It works once:\n${link}`);
  // Without a browser, the printed link is sufficient.
  await open(link).catch(() => {});
}
