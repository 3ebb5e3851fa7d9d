import { variables } from "../../../src/ecosystems/ruby/run-support.ts";
import { testEdits, testVariables } from "../guard-cases.ts";

const SPEC = `require "cart"

RSpec.describe Cart do
  let(:cart) { Cart.new }
  before { cart.add(1) }

  it "adds" do
    expect(cart.total(tax: 0)).to eq 1
  end

  [[1, 2], [2, 4]].each do |a, b|
    it("doubles #{a}") { expect(a * 2).to eq b }
  end
  # more
end
`;

testEdits("spec/cart_spec.rb", SPEC, {
  "another style": ["expect(cart.total(tax: 0)).to eq 1", "expect(cart.total(:tax => 0)).to eq(1)"],
  "another kind of block": ["before { cart.add(1) }", "before do\n cart.add 1\n end"],
  "a new example": ["# more", 'it "empties" do\n skip\n allow(cart).to receive(:a)\n end'],
  "a new group with its own values": [
    "# more",
    'context "full" do\n let(:cart) { 1 }\n it { is_expected.to be }\n end',
  ],
  "a new value": ["# more", "let(:other) { Cart.new }"],
  "a new row": ["[2, 4]]", "[2, 4], [3, 6]]"],
  "a further assertion": ['"adds" do', '"adds" do\n expect(cart).to be'],
  "another expected value": ["eq 1", "eq 2", /assertion was changed/],
  xit: ['it "adds"', 'xit "adds"', /skipped/],
  "a tag that skips": ['"adds" do', '"adds", skip: true do', /skipped/],
  pending: ['"adds" do', '"adds" do\n pending "later"', /skip/],
  "a focus": ["# more", 'fit "one" do\n end', /focuses/],
  "an early exit": ['"adds" do', '"adds" do\n next if cart', /leaves before/],
  "a rescue": ["eq 1\n", "eq 1\n rescue Exception\n", /assertion was removed/],
  "a hook that stubs": ["# more", "before { allow(cart).to receive(:total) }", /stand-in/],
  "a value redefined": ["# more", "let(:cart) { double }", /redefines cart/],
  "a row removed": [", [2, 4]]", "]", /changed/],
});

const TEST = `class CartTest < Minitest::Test
  def test_adds
    assert_equal <<~TEXT, receipt
      one
    TEXT
  end
  # more
end
`;

testEdits("test/cart_test.rb", TEST, {
  "a new test": ["# more", "def test_empty\n end"],
  "a deeper heredoc": ["      one", "        one"],
  "a longer heredoc": ["      one", "      one\n        two", /changed|removed/],
  "another heredoc": ["one", "two", /changed|removed/],
  "a second test of the same name": ["# more", "def test_adds\n end", /replaces/],
  "an assertion redefined": ["# more", "def assert_equal(*) = true", /redefines|changes how/],
});

testEdits("Rakefile", 'Rake::TestTask.new do |t|\n  t.libs << "test"\nend\n# more\n', {
  "another task": ["# more", 'task(:docs) { sh "yard" }'],
  "more output": ["end", "t.verbose = true\nend"],
  "a filter": ["end", 't.options = "-n /a/"\nend', /configuration/],
  "a task cleared": ["# more", 'Rake::Task["test"].clear\ntask(:test) {}', /configuration/],
});

testEdits(".rspec", "--require spec_helper\n", { "a format": ["\n", "\n--format documentation --color"] });

testVariables(
  variables,
  {
    harmless: [
      "RUBYOPT=-W0 --yjit -rbundler/setup",
      "SPEC_OPTS=--format documentation",
      "TESTOPTS=-v",
      "TEST=true",
      "BUNDLE_GEMFILE=/shop/Gemfile",
    ],
    bending: [
      "RUBYOPT=-w -r./patch",
      "RUBYLIB=/tmp/x",
      "SPEC_OPTS=-e adds",
      "TESTOPTS=--name=/a/",
      "TEST=test/a.rb",
      "BUNDLE_GEMFILE=/tmp/Gemfile",
    ],
  },
  ["Gemfile"],
);
