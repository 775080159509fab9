import { Failure } from '@footnote/contract';
import type { LanguageModel, ModelReply, ModelRequest } from '@footnote/research/ports';

const REFUSALS = ['model_request_refused', 'model_declined'];
const HARMLESS_PROMPT = '[1] Water boils at 100 °C.\n\nQuestion: At what temperature does water boil?';

/**
 * Servers word their refusals in too many ways to tell whether the row's text is at fault, or the form of the request.
 * So a refused request is sent once more with harmless text. If that is refused too, no other row would get through.
 */
export async function generateForRow(
  model: LanguageModel,
  request: ModelRequest,
  signal: AbortSignal,
): Promise<ModelReply> {
  try {
    return await model.generate(request, signal);
  } catch (error) {
    if (!(error instanceof Failure && REFUSALS.includes(error.code))) throw error;
    const { code, message } = error;
    const second = await model.generate({ ...request, prompt: HARMLESS_PROMPT }, signal).catch((other) => other);
    if (!(second instanceof Failure && second.code === code)) throw error;
    throw new Failure('permanent', code, `The model refuses this request whatever the row. ${message}`, {
      affectsAll: true,
    });
  }
}
