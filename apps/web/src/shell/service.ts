import type { ServiceStatus } from '@footnote/client';
import { createContext } from 'preact';
import { useContext, useEffect } from 'preact/hooks';
import { client } from '../api.ts';
import { type Task, useTask } from '../hooks/useTask.ts';
import { refresh } from '../state/changes.ts';

const POLL_MS = 5_000;

type Status = ServiceStatus & { askedAt: number };

/** The last status that the server gave, and why the last request for it failed, if it did. */
interface Service {
  value?: Status | undefined;
  error?: string;
}

export const ServiceContext = createContext<Service>({});
export const useService = () => useContext(ServiceContext);

const loadStatus: Task<Status> = async (publish, signal) =>
  publish({ askedAt: Date.now(), ...(await client.status({ signal })) });

/** Asks for the status every few seconds while the tab is visible. At the end of an outage, all is loaded again. */
export function usePolledService(): Service {
  const service = useTask(loadStatus, { everyMs: POLL_MS });
  const isOut = service.error !== undefined;
  useEffect(() => (isOut ? refresh : undefined), [isOut]);
  return service;
}
