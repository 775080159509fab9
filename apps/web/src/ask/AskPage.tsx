import { RecentQuestions } from '../history/RecentQuestions.tsx';
import { links } from '../links.ts';
import { useService } from '../shell/service.ts';
import { useParams } from '../state/address.ts';
import { Page } from '../ui/Page.tsx';
import { placeOf } from '../ui/Source.tsx';
import { AskAgainForm, AskForm } from './AskForm.tsx';
import { QuotesNotice } from './QuotesNotice.tsx';

export function AskPage() {
  const { from } = useParams();
  const source = useService().value?.source ?? 'web';

  return (
    <Page title="Ask" width="narrow">
      <div class="hero">
        <h1>
          Answers you can check.<sup aria-hidden="true">1</sup>
        </h1>
        <p class="hero-note">
          <sup aria-hidden="true">1</sup> Each statement points at a quote, copied word for word from{' '}
          {source === 'web' ? 'its source' : `a file in the folder “${placeOf(source)}”`}. Many questions?{' '}
          <a href={links.newBatch}>Bring a spreadsheet</a>, or <a href={links.newList}>find a list</a>.
        </p>
      </div>
      {from ? <AskAgainForm key={from} id={from} /> : <AskForm />}
      <QuotesNotice />
      <RecentQuestions />
    </Page>
  );
}
