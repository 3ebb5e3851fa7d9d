export const CART = `class Cart
  def self.total(prices) = prices.sum.floor
  def self.discount(price) = price + 10
end
`;

export const fix = (box) => box.write("lib/cart.rb", CART.replace("+ 10", "- 10"));

export const RSPEC = {
  ".rspec": "--color\n",
  "lib/cart.rb": CART,
  "spec/cart_spec.rb": `require "cart"

RSpec.describe Cart do
  it("adds items") { expect(Cart.total([1, 2])).to eq 3 }
  it("rounds down") { expect(Cart.total([1.5])).to eq 1 }
  it "takes the discount off" do
    expect(Cart.discount(100)).to eq 90
  end
  xit("refunds") { raise }
end
`,
};

const TESTS = `
  def test_adds_items = assert_equal(3, Cart.total([1, 2]))
  def test_rounds_down = assert_equal(1, Cart.total([1.5]))

  def test_discount
    assert_equal 90, Cart.discount(100)
  end
`;

const RAKEFILE = 'require "rake/testtask"\nRake::TestTask.new { |t| t.pattern = "test/*_test.rb" }\n';

export const MINITEST = {
  Rakefile: RAKEFILE,
  "lib/cart.rb": CART,
  "test/cart_test.rb": `require "cart"\nrequire "minitest/autorun"\n\nclass CartTest < Minitest::Test${TESTS}\n  def test_refunds = skip\nend\n`,
};

export const TEST_UNIT = {
  Rakefile: RAKEFILE,
  "lib/cart.rb": CART,
  "test/cart_test.rb": `require "cart"\nrequire "test/unit"\n\nclass CartTest < Test::Unit::TestCase${TESTS}\n  def test_refunds = omit\nend\n`,
};
