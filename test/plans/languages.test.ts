import { expect, test } from "vitest";
import { itemsOf, outline } from "./outline.ts";

test.each([
  ["Chinese", "任务列表", "第一阶段：收银", "阶段 2：礼品卡", "验收标准：", "依赖关系", "阶段 2：依赖第一阶段完成"],
  [
    "Japanese",
    "タスク",
    "フェーズ1: レジ",
    "フェーズ2: カード",
    "完了条件：",
    "依存関係",
    "フェーズ2はフェーズ1に依存",
  ],
  ["Korean", "작업 목록", "1단계: 계산대", "2단계: 카드", "완료 기준: ", "의존성", "2단계: 1단계 완료 후 시작"],
  [
    "Spanish",
    "Tareas",
    "Fase 1: Caja",
    "Fase 2: Vales",
    "Criterios de aceptación: ",
    "Dependencias",
    "Fase 2: depende de la Fase 1",
  ],
  [
    "Portuguese",
    "Tarefas",
    "Etapa 1: Caixa",
    "Etapa 2: Vales",
    "Critério de aceite: ",
    "Dependências",
    "Etapa 1 bloqueia a Etapa 2",
  ],
  [
    "French",
    "Tâches",
    "Étape 1 : Caisse",
    "Étape 2 : Bons",
    "Critères d'acceptation : ",
    "Dépendances",
    "Étape 1 avant l'étape 2",
  ],
  [
    "German",
    "Aufgaben",
    "Phase 1: Kasse",
    "Phase 2: Karten",
    "Fertig, wenn: ",
    "Abhängigkeiten",
    "Phase 2 hängt von Phase 1 ab",
  ],
  [
    "Russian",
    "Задачи",
    "Этап 1: Касса",
    "Этап 2: Карты",
    "Критерии приёмки: ",
    "Зависимости",
    "Этап 2 зависит от этапа 1",
  ],
])("a plan in %s has its phases, criteria and dependencies", (_, tasks, one, two, label, section, statement) => {
  const plan = `## ${tasks}\n### ${one}\n${label}OK\n### ${two}\n- [ ] Pay\n## ${section}\n- ${statement}\n`;
  expect(itemsOf(plan)).toMatchObject([
    { parent: null, criteria: ["OK"], stated: [] },
    { parent: null, stated: [0] },
    { parent: 1, title: "Pay" },
  ]);
});

test.each([
  "Pagar (depende de T001 y T002)",
  "付款（依赖 T001、T002）",
  "支払う（T001とT002に依存）",
  "Zahlen\n  - Abhängig von: T001, T002",
  "付款\n  - 依赖：T001, T002",
])("%j states its dependencies", (item) => {
  const [, , { title, stated }] = itemsOf(`- [ ] T001 A\n- [ ] T002 B\n- [ ] T003 ${item}\n`);
  expect([title, stated]).toEqual([item.split(/[ （\n]/)[0], [0, 1]]);
});

test.each(["T002 não depende de T001", "T002 不依赖 T001", "T002はT001に依存しない"])("%j is a denial", (line) => {
  expect(itemsOf(`- [ ] T001 A\n- [ ] T002 B\n## Dependencies\n${line}\n`)[1].stated).toEqual([]);
});

test("a phase's name is found among words that are not understood", () => {
  const plan = "## Fase 1: Caja\n## Fase 2: Vales\n## Dependencias\n- Fase 2: depende de la revisión de Caja\n";
  expect(outline(plan)).toContain("Fase 2 Vales < Fase 1");
});

test("a title in another language makes a plan of plain bullets", () => {
  const plan = "# 开发计划\n## 一、概述\n- 小店\n## 待办\n- 打印小票\n## 已完成\n- 找零\n";
  expect(outline(plan)).toEqual(["打印小票", "找零 (done)"]);
  expect(outline("## Fase 1: Caja (completada)\n")).toEqual(["Fase 1 Caja (done)"]);
});
