import { skipped } from "../skipped.ts";

export const ruby = {
  test: skipped("test_cart.rb", "expect(f).to eq 1", "pending"),
  dependencies: "vendor/bundle/a.rb",
  runners: { RSpec: { command: "bundle exec rspec", settings: [".rspec", "--tag fast"] } },
};
