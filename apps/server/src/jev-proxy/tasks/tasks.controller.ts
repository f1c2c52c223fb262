import { Body, Controller, Get, Post } from '@nestjs/common';
import * as api from '#contract';
import { type Caller, CurrentCaller } from '../../auth/caller.js';
import { Route } from '../../auth/route.js';
import { SelfTestService } from './self-test.service.js';
import { TasksService } from './tasks.service.js';

@Controller('v1')
export class TasksController {
  constructor(
    private readonly tasks: TasksService,
    private readonly selfTest: SelfTestService,
  ) {}

  @Get('tasks')
  @Route('List the task policies in force', api.taskList, {
    access: ['agent', 'gateway', 'reviewer'],
  })
  listTasks(): Promise<api.TaskList> {
    return this.tasks.listTasks();
  }

  @Post('tasks/register')
  @Route('Put a task policy in force', api.taskRegistration, { access: [] })
  registerTask(
    @CurrentCaller() caller: Caller,
    @Body({ schema: api.taskSource }) source: api.TaskSource,
  ): Promise<api.TaskRegistration> {
    return this.tasks.registerTask(caller, source);
  }

  @Post('diagnostics/self-test')
  @Route('Try the rules, Jev, the guard and the trace log, and time each', api.selfTestReport, {
    access: ['reviewer'],
  })
  runSelfTest(@CurrentCaller() caller: Caller): Promise<api.SelfTestReport> {
    return this.selfTest.runSelfTest(caller);
  }
}
