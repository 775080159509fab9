import { Argument, Command } from 'commander';
import type { Context } from './context.ts';
import type { ExitStatus } from './exitStatus.ts';
import * as flags from './flags.ts';
import { plain } from './terminal/plain.ts';

// Each command's module loads when it runs, so that `--help` loads nothing but commander.
const ask = () => import('./commands/ask.ts');
const batch = () => import('./commands/batch.ts');
const find = () => import('./commands/find.ts');
const batches = () => import('./commands/batches.ts');
const revisions = () => import('./commands/revisions.ts');
const sessions = () => import('./commands/sessions.ts');
const servers = () => import('./commands/servers.ts');
const stages = () => import('./commands/stages.ts');
const upkeep = () => import('./commands/upkeep.ts');
const mcp = () => import('./commands/mcp.ts');

/** Takes the command's arguments, then its options. It may resolve to an exit status. */
type Handler = (context: Context, ...given: never[]) => Promise<unknown>;
type Run = <Name extends string>(
  load: () => Promise<Record<NoInfer<Name>, Handler>>,
  name: Name,
) => (...given: unknown[]) => Promise<void>;

function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  footnote ${line}`).join('\n')}`;
}

export function createProgram(context: Context): Command {
  const run: Run =
    (load, name) =>
    async (...given) => {
      process.exitCode = (await (await load())[name](context, ...(given as never[]))) as ExitStatus | undefined;
    };

  const program = new Command('footnote')
    .description('Web research in bulk, with every statement pointing at a verbatim quote')
    .version(context.version)
    .exitOverride()
    .showHelpAfterError('Add --help to see the options and examples.')
    .configureOutput({
      outputError(message, write) {
        write(plain(message));
        if (message.includes('too many arguments')) write('Put text that has spaces in quotes.\n');
      },
    })
    .addHelpText(
      'after',
      `${examples(
        'ask "Who designed the Eiffel Tower?"',
        'ask "How do I rotate the keys?" --docs ./handbook',
        'batch companies.csv --template "Who founded {company}?" --out answers.xlsx',
        'serve',
      )}\n\nSettings come from environment variables, or from footnote.env in the working folder.
Exit status: 0 done ("not found" too), 1 a session failed or the batch paused, 2 bad usage or input.`,
    );

  addResearchCommands(program.commandsGroup('Research:'), run);
  addSessionCommands(program.commandsGroup('Stored work:').command('sessions'), run);
  addBatchCommands(program.command('batches'), run);
  addServerCommands(program.commandsGroup('Servers:'), run);
  addUpkeepCommands(program.commandsGroup('Upkeep:'), run);
  program.helpCommand('help [command]', "show a command's options and examples");
  return program;
}

function addResearchCommands(program: Command, run: Run): void {
  const askCommand = program
    .command('ask')
    .description('research one question')
    .argument('<question>')
    .option('--follow <id>', "carry on from an earlier session's findings and pages");
  flags
    .withResearch(flags.withAnswerFormat(askCommand))
    .addHelpText(
      'after',
      examples(
        'ask "Who designed the Eiffel Tower?"',
        'ask "How do I rotate the keys?" --docs ./handbook',
        'ask "Tell me about Mozilla" --fields founded:integer,ceo --format json',
        'ask "How is tidal power used today?" --report --format markdown > report.md',
      ),
    )
    .action(run(ask, 'ask'));

  const batchCommand = program
    .command('batch')
    .summary('research each row of a file')
    .description('Research each row of a file. If it is stopped, the same command carries on where it left off.')
    .argument('<file>', 'a .txt, .csv, .tsv, .xlsx or .jsonl file')
    .option('--template <text>', 'the question for each row, with {column} placeholders')
    .option('--subject <column>', 'the column that names what a row is about, or none (default: the first placeholder)')
    .option('--site <column>', 'start each row from its own site: the URL or bare domain in this column')
    .option('--sheet <sheet>', 'the sheet of a workbook, by name or number')
    .option('--encoding <name>', 'the encoding of a text file, such as windows-1252')
    .option('--limit <n>', 'research only the first rows', Number)
    .option('--dry-run', 'show the first questions and research nothing');
  flags
    .withResearch(flags.withExport(batchCommand))
    .addHelpText(
      'after',
      examples(
        'batch questions.txt',
        'batch companies.csv --template "Who founded {company}?" --dry-run',
        'batch companies.csv --template "Who founded {company}?" --limit 5',
        'batch companies.xlsx --template "About {company}" --fields founded:integer,ceo --out answers.xlsx',
        'batch products.csv --site url --no-search --fields price:number,sku --out prices.csv',
      ),
    )
    .action(run(batch, 'batch'));

  const findCommand = program
    .command('find')
    .summary('build a table of the things that fit a description')
    .description('Build a table of name, website, source and quote. With --fields, go on to research each of them.')
    .argument('<description>')
    .option('--limit <n>', 'how many to find, 1 to 500 (default: 25)', Number)
    .option('--iterations <n>', 'most searches for the list, 1 to 10 (default: 5)', Number);
  flags
    .withFields(flags.withExport(findCommand).optionsGroup('Research:'))
    .addHelpText(
      'after',
      examples(
        'find "coworking spaces in Milwaukee" --limit 50',
        'find "coworking spaces in Milwaukee" --fields phone:phone,founded:integer --out spaces.xlsx',
      ),
    )
    .action(run(find, 'find'));

  flags
    .withSearch(flags.withFormat(program.command('search')))
    .description('search, without reading or answering')
    .argument('<query>')
    .addHelpText('after', examples('search "tidal power" --top-k 5', 'search "tidal power" --format json'))
    .action(run(stages, 'search'));

  flags
    .withFormat(program.command('read'))
    .description('print the main text and facts of pages, PDFs and Office files on the web')
    .argument('<url...>')
    .option('--fresh', 'skip the cache')
    .addHelpText('after', examples('read https://example.com/', 'read https://example.com/report.pdf --format json'))
    .action(run(stages, 'read'));
}

function addSessionCommands(parent: Command, run: Run): void {
  parent
    .description('list, show, cancel, retry or delete researched questions')
    .addHelpText('after', examples('sessions list --status failed', 'sessions show ID --format markdown'));
  const byId = (name: string, description: string) => parent.command(name).description(description).argument('<id>');
  const statuses = ['queued', 'running', 'completed', 'failed', 'cancelled'];

  flags
    .withPaging(parent.command('list').description('list sessions, newest first'))
    .addOption(flags.choice('--status <status>', 'only these', statuses))
    .option('--batch <id>', "only this batch's rows; none gives single questions")
    .action(run(sessions, 'list'));
  flags.withAnswerFormat(byId('show', 'print an answer and its sources')).action(run(sessions, 'show'));
  byId('cancel', 'stop a session, keeping its work so far').action(run(sessions, 'cancel'));
  flags
    .withDocs(flags.withAnswerFormat(byId('retry', 'carry on with a failed or cancelled session')))
    .action(run(sessions, 'retry'));
  byId('delete', 'delete a session and its cached text').action(run(sessions, 'remove'));
}

function addBatchCommands(parent: Command, run: Run): void {
  parent
    .description('list, export, control, correct, extend and rerun batches')
    .addHelpText(
      'after',
      examples(
        'batches list',
        'batches export ID --out so-far.xlsx',
        'batches retry ID --confidence low',
        'batches add-fields ID --fields employees:integer',
        'batches correct ID --row 3 --field founded --value 1998',
        'batches rerun ID',
        'batches diff ID',
      ),
    );
  const byId = (name: string, description: string) => parent.command(name).description(description).argument('<id>');

  flags
    .withPaging(parent.command('list').description('list batches, newest first'))
    .addOption(flags.choice('--status <status>', 'only these', ['running', 'paused', 'completed', 'cancelled']))
    .action(run(batches, 'list'));
  flags.withFormat(byId('show', "print a batch's progress and summary")).action(run(batches, 'show'));
  flags.withExport(byId('export', 'write every row, finished or not')).action(run(batches, 'exportRows'));
  byId('pause', 'start no more rows; running ones finish').action(run(batches, 'pause'));
  flags
    .withDocs(byId('resume', 'carry on with a paused or interrupted batch'))
    .option('--change-model', 'go on with the model that is set now, or in quotes if there is none')
    .action(run(batches, 'resume'));
  byId('cancel', 'stop a batch, keeping its finished rows').action(run(batches, 'cancel'));
  const retry = flags
    .withDocs(byId('retry', 'carry on with the failed and cancelled rows, or research a choice of rows again'))
    .option('--include <outcomes>', 'also research partial or not_found rows again', flags.list);
  flags.withRowChoice(retry).action(run(batches, 'retry'));
  flags
    .withDocs(flags.withExport(byId('add-fields', 'add columns, from the pages that the rows read before any search')))
    .requiredOption('--fields <spec>', 'such as employees:integer,ceo, or a JSON Schema file')
    .action(run(revisions, 'addFields'));
  byId('correct', 'put your own value in a cell')
    .requiredOption('--row <n>', 'counting from 1', Number)
    .requiredOption('--field <name>', 'the field to correct')
    .option('--value <value>', "the value; part a list's items with semicolons")
    .option('--accept', "take the cell's candidate, with its quote")
    .option('--blank', 'leave the cell empty')
    .option('--remove', 'bring back the researched value')
    .action(run(revisions, 'correct'));
  flags
    .withDocs(flags.withExport(byId('rerun', 'research the same rows on fresh pages, and print the new id')))
    .option('--webhook <url>', "gets a signed POST when the work ends (default: the batch's own)")
    .action(run(revisions, 'rerun'));
  byId('diff', 'print the cells in which a rerun differs from its previous batch')
    .addOption(flags.choice('--format <format>', 'how to print', ['text', 'jsonl']).default('text'))
    .action(run(revisions, 'diff'));
  byId('delete', 'delete a batch, its rows and their cached text').action(run(batches, 'remove'));
}

function addServerCommands(program: Command, run: Run): void {
  flags
    .withDocs(program.command('serve'))
    .description('run the web app, the API and all workers, on HOST and PORT')
    .addHelpText('after', examples('serve', 'serve --docs ./handbook'))
    .action(run(servers, 'serve'));
  flags
    .withDocs(program.command('api'))
    .description("run a cluster's web app and API, without workers")
    .action(run(servers, 'api'));
  flags
    .withDocs(program.command('worker'))
    .description("run one of a cluster's worker pools")
    .addArgument(new Argument('<stage>', 'the pool to run').choices(['search', 'scrape', 'llm']))
    .option('--concurrency <n>', 'jobs to run at once', Number)
    .addHelpText('after', examples('worker search', 'worker llm --concurrency 4'))
    .action(run(servers, 'worker'));
  flags
    .withDocs(program.command('mcp'))
    .description('serve the Model Context Protocol on standard input and output')
    .action(run(mcp, 'mcp'));
}

function addUpkeepCommands(program: Command, run: Run): void {
  flags
    .withDocs(flags.withFormat(program.command('doctor')))
    .description('check the model, search providers, browser and stores')
    .action(run(upkeep, 'doctor'));
  program
    .command('cache')
    .description('clear the cache')
    .command('clear')
    .description('forget cached searches, pages and model replies')
    .action(run(upkeep, 'clearCache'));
  program
    .command('prune')
    .description('delete old sessions and batches that have ended')
    .requiredOption('--older-than <age>', 'such as 30d or 12h')
    .addHelpText('after', examples('prune --older-than 30d'))
    .action(run(upkeep, 'prune'));
  program
    .command('webhook-secret')
    .description('print the secret that signs webhooks')
    .action(run(upkeep, 'webhookSecret'));
}
