import { company, type Testbed } from '@footnote/testbed';
import { renderPage } from '../../packages/testbed/src/web.ts';

/** Changes the pages of the testbed's made-up companies, starting from how they were. */
export function companyPages({ corpus, routes, model }: Testbed) {
  const employees = new Map<string, number>();
  const pathOf = (index: number) => `/pages/company-${index}`;
  function rewrite(index: number, change: (text: string) => string): void {
    const page = corpus.pages[index];
    if (page) routes[pathOf(index)] = renderPage({ ...page, text: change(page.text) });
  }
  for (const path of Object.keys(routes)) delete routes[path];

  // The stand-in knows only the first figures.
  model.reply = ({ prompt }, ideal) => {
    const fields = ideal.fields as Record<string, unknown> | undefined;
    const name = /^Question: When was (.+) founded/m.exec(prompt)?.[1] ?? '';
    const value = employees.get(name);
    const number = new RegExp(`^\\[(\\d+)\\] .*${name} has ${value} employees`, 'm').exec(prompt)?.[1];
    if (!number || !fields?.employees) return undefined;
    return { ...ideal, fields: { ...fields, employees: [{ value, passages: [Number(number)] }] } };
  };
  const isOfNewFigure = (prompt: string) =>
    [...prompt.matchAll(/(\p{Lu}\p{L}+ \p{L}+) has (\d+) employees/gu)].some(
      ([, name = '', count]) => employees.get(name) === Number(count),
    );
  model.check = ({ prompt }) => isOfNewFigure(prompt) || undefined;

  return {
    /** Null takes the sentence out. */
    setEmployees(index: number, count: number | null): void {
      const { name } = company(index);
      if (count !== null) employees.set(name, count);
      rewrite(index, (text) =>
        text.replace(/^.* has \d+ employees\. /m, count ? `${name} has ${count} employees. ` : ''),
      );
    },
    append: (index: number, paragraph: string) => rewrite(index, (text) => `${text}\n\n${paragraph}`),
    remove(index: number): void {
      routes[pathOf(index)] = ({ response }) => void response.writeHead(404).end();
    },
  };
}
