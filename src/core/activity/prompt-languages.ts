import type { InScript } from "./other-languages.ts";

// How a request to change files reads in languages other than English.

export interface PromptLanguage extends InScript {
  /** A verb of change in the form of an order or a request. */
  orders: RegExp;
  negation: RegExp;
  /** The agent's own answer, which a change to is no change of files. */
  reply: RegExp;
}

export const PROMPT_LANGUAGES: readonly PromptLanguage[] = [
  // German
  {
    script: "latin",
    orders:
      /(^|, |\b(bitte|jetzt|dann|und) )(beheb|korrigier|ander|implementier|entfern|losch|ersetz|aktualisier|reparier)(e|en sie)?\b|\b(fuge?|fugen sie) .*\bhinzu\b|\bsetze? .*\bum\b|^(ja, )?mach (das|es)\W*$|\b(bitte|kannst du|konntest du) .*\b(beheben|korrigieren|andern|hinzufugen|umsetzen|implementieren|entfernen)\W*$/,
    negation: /\b(nicht|nichts|keine?n?)\b/,
    reply: /\b(zusammenfassung|erklarung|antwort|bericht|analyse|liste|nachricht)\b/,
  },
  // French
  {
    script: "latin",
    orders:
      /(^|, |\b(maintenant|puis|et|plait) )(corrige|modifie|ajoute|supprime|implemente|remplace|repare|applique|renomme)z?\b|\bfais-le\b|\b(peux-tu|pouvez-vous) (l[ea]s? )?(corriger|modifier|ajouter|supprimer|implementer|appliquer)\b/,
    negation: /\b(ne|pas|rien)\b/,
    reply: /\b(resume|explication|reponse|rapport|analyse|liste|message)\b/,
  },
  // Spanish
  {
    script: "latin",
    orders:
      /(^|, |\b(ahora|favor|y) )(corrige|arregla|cambia|modifica|anade|agrega|elimina|implementa|aplica|soluciona|reemplaza)(l[oa]s?)?\b|\bhazlo\b|\bpuedes (corregir|arreglar|cambiar|anadir|agregar|implementar)/,
    negation: /\b(no|nada|sin)\b/,
    reply: /\b(resumen|explicacion|respuesta|informe|analisis|lista|mensaje)\b/,
  },
  // Portuguese
  {
    script: "latin",
    orders:
      /(^|, |\b(agora|favor|e) )(corrija|conserte|altere|mude|adicione|remova|implemente|aplique|substitua)\b|\bpode (corrigir|consertar|alterar|adicionar|implementar)\b/,
    negation: /\b(nao|nada|sem)\b/,
    reply: /\b(resumo|explicacao|resposta|relatorio|analise|lista|mensagem)\b/,
  },
  // Italian
  {
    script: "latin",
    orders:
      /(^|, |\b(ora|adesso|favore|e) )(correggi|sistema|modifica|aggiungi|rimuovi|implementa|applica|risolvi|sostituisci)(l[oaie])?\b|\bfallo\W*$|\bpuoi (correggere|sistemare|modificare|aggiungere)/,
    negation: /\b(non|niente|nulla|senza)\b/,
    reply: /\b(riassunto|riepilogo|spiegazione|risposta|rapporto|analisi|elenco|messaggio)\b/,
  },
  // Russian
  {
    script: "cyrillic",
    orders:
      /(^|\s)(исправь|поправь|почини|измени|добавь|удали|реализуй|замени|примени|внеси|переименуй)(те)?($|[\s,.!])/,
    negation: /(^|\s)(не|ничего)\s/,
    reply: /объяснени|ответ|резюме|сводк|отчет|анализ|спис(ок|к)|сообщени|вывод/,
  },
  // Chinese
  {
    script: "han",
    orders:
      /(^|[，,]|请|請|帮我|幫我|现在|直接|把.*)(修复|修復|修改|修正|添加|删除|刪除|实现|實現|重构|改成|改掉|修好|[修改删刪]一?下)/,
    negation: /不要|不用|别|別|不能|请勿|怎么|如何/,
    reply: /总结|總結|摘要|解释|解釋|回答|回复|报告|報告|分析|列表/,
  },
  // Japanese
  {
    script: "kana",
    orders: /(修正|変更|追加|削除|実装|適用|直)して(ください|下さい|くれ|ほしい|。?$)|(修正|変更|実装)を?お願い/,
    negation: /ないで|せず/,
    reply: /説明|要約|まとめ|回答|報告|レポート|分析|一覧/,
  },
  // Korean
  {
    script: "hangul",
    orders: /((수정|변경|추가|삭제|구현|적용)해|고쳐) ?(줘|주세요|주십시오)/,
    negation: /지 ?(마|말)/,
    reply: /설명|요약|답변|보고서|분석|목록/,
  },
];
