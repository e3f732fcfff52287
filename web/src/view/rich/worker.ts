export type Outcome<Value> = { value: Value } | { error: string };

/** Runs jobs one at a time in a worker that starts on first need and is stopped if a job hangs. */
export class JobQueue<Job, Value> {
  private worker: Worker | undefined;
  private last: Promise<unknown> = Promise.resolve();

  constructor(private readonly start: () => Worker) {}

  /** Null if the job was not wanted any more when its turn came, or the worker could not load. */
  run(job: Job, wanted: () => boolean): Promise<Outcome<Value> | null> {
    const outcome = this.last.then(() => (wanted() ? this.send(job) : null));
    this.last = outcome;
    return outcome;
  }

  private send(job: Job): Promise<Outcome<Value> | null> {
    const worker = (this.worker ??= this.start());
    return new Promise((resolve) => {
      const finish = (outcome: Outcome<Value> | null, isHealthy: boolean): void => {
        clearTimeout(timer);
        if (!isHealthy) {
          worker.terminate();
          this.worker = undefined;
        }
        resolve(outcome);
      };
      const timer = setTimeout(() => finish({ error: 'This takes too long to draw.' }, false), TIME_LIMIT_MS);
      worker.onmessage = ({ data }: MessageEvent<Outcome<Value> | null>) => finish(data, data !== null);
      worker.onerror = (event) => {
        event.preventDefault();
        finish(null, false);
      };
      worker.postMessage(job);
    });
  }
}

const TIME_LIMIT_MS = 20_000;
