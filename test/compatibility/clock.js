// Preloaded with --import. Shifts Date by CLOCK_OFFSET_MS, so that stored timed facts do not expire.
const SystemDate = Date;
const getTime = () => SystemDate.now() + Number(process.env.CLOCK_OFFSET_MS);

globalThis.Date = new Proxy(SystemDate, {
  construct: (target, args, newTarget) =>
    Reflect.construct(target, args.length > 0 ? args : [getTime()], newTarget),
  get: (target, key) => (key === 'now' ? getTime : target[key]),
});
