import { guessLanguage } from './guessLanguage.ts';

type Translation = [notFound: string, searchedFor: string, sourcesDisagree: string, summary: string];

const english: Translation = ['Not found.', 'Searched for:', 'Sources disagree:', 'Summary'];

const translations: Record<string, Translation> = {
  ar: ['لم يُعثر على إجابة.', 'تم البحث عن:', 'تختلف المصادر:', 'ملخص'],
  de: ['Nicht gefunden.', 'Gesucht wurde nach:', 'Die Quellen widersprechen sich:', 'Zusammenfassung'],
  el: ['Δεν βρέθηκε.', 'Αναζητήσεις:', 'Οι πηγές διαφωνούν:', 'Περίληψη'],
  es: ['No encontrado.', 'Se buscó:', 'Las fuentes discrepan:', 'Resumen'],
  fr: ['Introuvable.', 'Recherches effectuées :', 'Les sources divergent :', 'Résumé'],
  he: ['לא נמצא.', 'חיפושים שבוצעו:', 'המקורות חלוקים:', 'סיכום'],
  hi: ['नहीं मिला।', 'यह खोजा गया:', 'स्रोतों में मतभेद है:', 'सारांश'],
  it: ['Non trovato.', 'Ricerche effettuate:', 'Le fonti non concordano:', 'Sintesi'],
  ja: ['見つかりませんでした。', '検索した内容:', '情報源の内容が一致しません:', '要約'],
  ko: ['찾지 못했습니다.', '검색한 내용:', '출처마다 내용이 다릅니다:', '요약'],
  nl: ['Niet gevonden.', 'Gezocht naar:', 'De bronnen spreken elkaar tegen:', 'Samenvatting'],
  pt: ['Não encontrado.', 'Pesquisas feitas:', 'As fontes divergem:', 'Resumo'],
  ru: ['Не найдено.', 'Поисковые запросы:', 'Источники расходятся:', 'Краткие выводы'],
  th: ['ไม่พบคำตอบ', 'คำค้นที่ใช้:', 'แหล่งข้อมูลขัดแย้งกัน:', 'สรุป'],
  zh: ['未找到。', '已搜索：', '各来源说法不一：', '摘要'],
};

export type Phrases = ReturnType<typeof phrasesFor>;

/** The few words of an answer that code writes, in the language asked for or the question's; else in English. */
export function phrasesFor({ language, query }: { language: string | null; query: string }) {
  const code = language?.toLowerCase().split('-')[0] ?? guessLanguage(query) ?? 'en';
  const [notFound, searchedFor, sourcesDisagree, summary] = translations[code] ?? english;
  return { notFound, searchedFor, sourcesDisagree, summary };
}
