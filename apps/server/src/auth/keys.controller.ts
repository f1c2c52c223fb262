import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import * as api from '#contract';
import { type Caller, CurrentCaller } from './caller.js';
import { KeysService } from './keys.service.js';
import { Route } from './route.js';

@Controller('v1/keys')
export class KeysController {
  constructor(private readonly keys: KeysService) {}

  @Post()
  @Route('Make a key', api.newKey, { access: [], status: 201 })
  createKey(
    @CurrentCaller() caller: Caller,
    @Body({ schema: api.keyRequest }) request: api.KeyRequest,
  ): Promise<api.NewKey> {
    return this.keys.createKey(request, caller);
  }

  @Get()
  @Route('List keys', api.createPageSchema(api.keyView), { access: [] })
  listKeys(@Query({ schema: api.keysQuery }) query: api.KeysQuery): Promise<api.Page<api.KeyView>> {
    return this.keys.listKeys(query);
  }

  @Delete(':id')
  @Route('Revoke a key', api.keyView, { access: [] })
  revokeKey(
    @CurrentCaller() caller: Caller,
    @Param('id', { schema: api.recordId }) id: string,
  ): Promise<api.KeyView> {
    return this.keys.revokeKey(id, caller);
  }
}
