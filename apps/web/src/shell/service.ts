import type { ServiceStatus } from '@footnote/client/index';
import { createContext } from 'preact';
import { useContext, useEffect } from 'preact/hooks';
import { client } from '../api.ts';
import { useTabVisible } from '../hooks/useTabVisible.ts';
import { type Task, useTask } from '../hooks/useTask.ts';

const POLL_MS = 5_000;

type Service = ReturnType<typeof useTask<ServiceStatus>>;
export const ServiceContext = createContext<Service>({ reload() {} });
export const useService = () => useContext(ServiceContext);

const loadStatus: Task<ServiceStatus> = async (publish, signal) => publish(await client.status({ signal }));

/** The server's status, asked for again a few seconds after each answer or failure. */
export function usePolledService(): Service {
  const service = useTask(loadStatus);
  const visible = useTabVisible();
  useEffect(() => {
    if (!visible || !(service.value || service.error)) return;
    const timer = setTimeout(service.reload, POLL_MS);
    return () => clearTimeout(timer);
  }, [service, visible]);
  return service;
}
