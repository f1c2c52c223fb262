import { productionName } from '#guard';

/** `NODE_ENV` selects a build mode, not a system. */
const environmentSetting =
  /(?:\b(?!NODE_ENV\b)(?:[A-Z]{1,30}_)?(?:ENV|ENVIRONMENT|STAGE|PROFILE)=|--(?:env|environment|stage)[ =])["']?([\w-]{1,64})/g;
const connectionVariable = /\$\{?(\w{0,64}(?:URL|URI|DSN|HOST)\w{0,64})/g;

/** Whether `command` selects the production environment, or reads the address of a system in it. */
export const selectsProduction = (command: string): boolean =>
  [environmentSetting, connectionVariable].some((pattern) =>
    command.matchAll(pattern).some(([, name]) => productionName.test(name!)),
  );
