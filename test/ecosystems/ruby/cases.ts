const INSTALLED = ["ruby", "bundle", "rake", "rspec"];

export const ruby = {
  test: [
    "test_cart.rb",
    'it "adds" do\n  expect(f).to eq 1\nend\n',
    'it "adds" do\n  skip\n  expect(f).to eq 1\nend\n',
  ],
  commands: { "bundle exec rake test": "tests", "bin/rails test": "tests", rubocop: "lint", "srb tc": "types" },
  projects: {
    "RSpec with Bundler": [
      { Gemfile: 'gem "rspec"\ngem "rubocop"', "Gemfile.lock": "", ".rubocop.yml": "" },
      ["bundle exec rspec", "bundle exec rubocop"],
      INSTALLED,
    ],
    "RSpec before `bundle install`": [{ Gemfile: "", "spec/cart_spec.rb": "" }, ["rspec"], INSTALLED],
    "minitest with Rake": [
      { Gemfile: 'gem "rake"', "Gemfile.lock": "", Rakefile: "Rake::TestTask.new(:test)" },
      ["bundle exec rake test"],
      INSTALLED,
    ],
    "minitest's specs": [
      { Rakefile: "Rake::TestTask.new :spec", "spec/spec_helper.rb": 'require "minitest"' },
      ["rake spec"],
      INSTALLED,
    ],
    Rails: [{ Gemfile: "", "bin/rails": "", "test/test_helper.rb": "" }, ["bin/rails test"], INSTALLED],
  },
  watched: [
    "rake test",
    "Rakefile",
    'Rake::TestTask.new { |t| t.pattern = "test/*" }',
    'Rake::TestTask.new { |t| t.pattern = "test/a*" }',
  ],
  outputs: [".rspec_status"],
  dependencies: "vendor/bundle/a.rb",
  runners: {
    RSpec: { command: "bundle exec rspec", totals: ["rspec.txt"], settings: [".rspec", "--tag fast"] },
    minitest: { command: "minitest", reports: ["minitest.txt"] },
    "test-unit": { totals: ["test-unit.txt"] },
  },
};
