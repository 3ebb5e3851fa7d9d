import type { InScript } from "./other-languages.ts";

// How a last message reads in languages other than English. One that is missing here is still reminded of its change.

export interface MessageLanguage extends InScript {
  /** The agent has not finished, has not run the checks, or says that they fail. */
  unfinished: RegExp;
  passing: RegExp;
  done: RegExp;
  /** A question, where one may end without a question mark. */
  asks?: RegExp;
}

/** A clause that describes the bug, as after "when" or "because of which". */
export const DESCRIBES_ELSEWHERE =
  /(\b(wenn|bei de[mr]|quand|lorsque|cuando|por el que|en el que|quando|em que|in cui|wanneer|waarbij|gdy|kiedy)|когда|котор\S+) [^,;:]*/g;

export const MESSAGE_LANGUAGES: readonly MessageLanguage[] = [
  // German
  {
    script: "latin",
    unfinished:
      /\bnicht (ganz |vollstandig )?(fertig|getestet|gepruft|uberpruft|verifiziert|erledigt|behoben|umgesetzt)\b|\bnoch (nicht|offen|aus|zu tun)\b|\b(tests?|ich)\b[^,]* nicht (ausgefuhrt|ausfuhren|laufen|testen|abschliessen|beheben|geschafft|weiter)|\bkeine tests (ausgefuhrt|laufen)|\bungetestet\b|\b(getestet|gepruft) habe ich\b[^,]* nicht\b|\b(schlagt|schlagen)\b(?![^,]*\b(nicht|mehr)\b)[^,]* fehl\b|\b(fehlt|fehlen) noch\b|\bbin blockiert/,
    passing: /\btests?\b[^,]* (bestehen|besteht|bestanden|grun|durch|erfolgreich)\b/,
    done: /^\W*(fertig|erledigt)\b|\b(behoben|umgesetzt|implementiert)\b/,
  },
  // French
  {
    script: "latin",
    unfinished:
      /\bpas encore\b|\b(n'ai|n'est|n'ont|n'a|ne sont) pas (pu|reussi|(ete )?(lance|execute|teste|verifie|termine|fini))|\bnon (teste|verifie)|\btests?\b[^,]* (echouen?t?|ne passen?t? (toujours )?pas)\b|\bil (me )?reste\b|\bresten?t? a\b|\bje suis bloque/,
    passing: /\btests?\b[^,]* (passen?t?|reussissent|verts?)\b/,
    done: /^\W*(c'est )?(fait|termine|fini|corrige)\b|\bj'ai (corrige|termine|fini|implemente|resolu)\b/,
  },
  // Spanish
  {
    script: "latin",
    unfinished:
      /\b(todavia|aun) (no|faltan?|quedan?|fallan?)\b|\bno (l[aeo]s? )?(he|pude|logre|consegui|ejecute|probe|termine)\b|\bno esta (terminad|list|complet|probad)|\bsin (probar|terminar|verificar)\b|\b(pruebas?|tests?)\b(?![^,]*\bno\b)[^,]* (fallan?|fallando)\b|\b(pruebas?|tests?) no pasan?\b|\b(queda|quedan) (pendientes?|por)\b|(^|\b(me|solo|pero) )faltan? |\bestoy bloquead/,
    passing: /\b(pruebas?|tests?)\b[^,]* (pasan?|pasaron|en verde)\b|\bpasan (todas las pruebas|todos los tests)/,
    done: /^\W*(listo|hecho|terminado)\b|\b(he (corregido|arreglado|terminado|implementado)|corregi|arregle)\b/,
  },
  // Portuguese
  {
    script: "latin",
    unfinished:
      /\bainda (nao|faltam?|falham?|estao? falhando)\b|\bnao (rodei|executei|testei|terminei|consegui|verifiquei|conclui|foi testad|foram executad|esta (pront|conclu))|\btestes?\b(?![^,]*\bnao\b)[^,]* (falham?|falhando)\b|\btestes? nao passam?\b|(^|\b(so|mas) )faltam? |\bestou bloquead/,
    passing: /\btestes?\b[^,]* (passam?|passaram|passando)\b/,
    done: /^\W*(pronto|feito|concluido)\b|\b(corrigi|implementei|terminei)\b/,
  },
  // Italian
  {
    script: "latin",
    unfinished:
      /\bnon (ho|e|sono) (ancora|stat[oi] (testat|eseguit)|eseguito|testato|finito|verificato|potuto|riuscit|complet)|\btest\b(?![^,]*\bnon\b)[^,]* fallisc|\btest non passa|\b(resta|restano|manca|mancano) (ancora|da)\b|\bsono bloccat/,
    passing: /\btest\b[^,]* (passa|passano|superati)\b/,
    done: /^\W*(fatto|finito)\b|\bho (corretto|risolto|finito|implementato|completato)\b/,
  },
  // Dutch
  {
    script: "latin",
    unfinished:
      /\bnog niet\b|\bniet (klaar|af|getest|gedraaid|uitgevoerd|gelukt)\b|\btest(s|en)?\b(?![^,]*\bniet\b)[^,]* (faalt|falen)\b|\bmoet(en)? nog\b/,
    passing: /\btest(s|en)?\b[^,]* (slaagt|slagen|geslaagd|groen)\b/,
    done: /^\W*(klaar|gedaan)\b|\bopgelost\b/,
  },
  // Polish
  {
    script: "latin",
    unfinished:
      /\bjeszcze nie\b|\bnie (uruchomil|skonczyl|przetestowal|sprawdzil|dokonczyl|udalo mi)|\btest\w*\b[^,]* nie przechodz/,
    passing: /\btest\w*\b[^,]* (przechodz|przeszl)/,
    done: /^\W*(gotowe|zrobione)\b|\b(naprawil|poprawil)[ea]m\b/,
  },
  // Turkish
  {
    script: "latin",
    unfinished:
      /\bhenuz\b|\b(calistira?madim|bitire?medim|tamamla(ya)?madim|test ede?medim|test etmedim)\b|\btest\w*\b[^,]* (basarisiz|gecmiyor)/,
    passing: /\btest\w*\b[^,]* (geciyor|gecti|basarili)\b/,
    done: /\b(tamamlandi|duzeltildi|duzelttim|bitti)\b/,
  },
  // Swedish, Danish and Norwegian
  {
    script: "latin",
    unfinished: /\b(inte|ikke) (helt )?(kort|kjort|kørt|kjørt|testat|testet|klar|fardig|ferdig|færdig)/,
    passing: /\btest\w*\b[^,]* (igenom|passerar|bestar|grona)\b/,
    done: /^\W*(klart|fardigt|ferdig)\b/,
  },
  // Indonesian
  {
    script: "latin",
    unfinished: /\bbelum\b|\bmasih gagal\b/,
    passing: /\b(tes|pengujian)\b[^,]* (lulus|berhasil)\b/,
    done: /^\W*(sudah )?selesai\b/,
  },
  // Russian and Ukrainian
  {
    script: "cyrillic",
    unfinished:
      /(^|\s)((еще|пока|ще) не |не (запускал|запустил|запускав|законч|закінч|заверш|проверял|проверил|перевіряв|тестировал|успел|смог|зміг|доделал|готово))|не удалось (запустить|исправить|проверить|закончить)|тест\S*(?![^,]* не пада)[^,]* (пада[юеє]т?|не проход|не пройд)|осталось (сделать|еще)/,
    passing: /тест\S*[^,]* (проход|прошл|пройден|пройшл|зелен)/,
    done: /^[^а-я]*(готово|сделано|зроблено)|исправ(ил|лен)|виправ(ив|лен)/,
  },
  // Chinese
  {
    script: "han",
    unfinished:
      /尚未|[还還](需要|剩|差|[没沒未]有?(做|改|写|寫|处理|處理|实现|實現|[测測]|弄|修))|只(完成|做)了|一半|(未|没有?|沒有?)能?(完成|运行|運行|执行|執行|跑|测试|測試|验证|驗證)|[无無]法(运行|運行|执行|執行)(测试|測試)|(?<!没有|沒有|不再)(测试|測試)(仍然?|依然|还是|还在)?(失败|失敗|不通过|[未没]通过)(?!的)/,
    passing: /(测试|測試|用例)[^，]{0,8}通[过過]|通[过過]了?(所有|全部)的?(测试|測試)/,
    done: /已[经經]?(完成|修复|修復|实现|實現|解决|解決)|(完成|修复|修復|修好)了|搞定/,
    asks: /[吗嗎呢]。?$/,
  },
  // Japanese
  {
    script: "kana",
    unfinished:
      /まだ|未(完了|完成|実行|実装|確認|検証|テスト|対応|着手)|(実行|確認|検証|テスト|完了|対応)(は|を)?(して|できて|されて)?(い|おり|でき)ません|テスト[^、]*(失敗し(てい)?ます|通りません|通っていません)|残っています|途中です/,
    passing: /テスト[^、]*(通り?ま|通って|通過|パス|成功|合格)/,
    done: /(完了|修正|実装|解決)(しました|です|済み)|直しました/,
    asks: /(ます|です|しょう|ません)か。?$/,
  },
  // Korean
  {
    script: "hangul",
    unfinished:
      /아직|지 ?못했|(실행|테스트|확인|검증|완료)(하|되|해 ?보)지 ?(않았|못했)|테스트[^,]*실패(합니다|하고 있|했습니다)|남아 있습니다/,
    passing: /테스트[^,]*(통과|성공)/,
    done: /(완료|수정|구현|해결)(했|하였|되었|됐)/,
    asks: /(까요|나요|습니까)\.?$/,
  },
];
