# Reports the results of RSpec, minitest and test-unit to Vouch. RUBYOPT loads it into every Ruby process of a run.
# It requires nothing, since a gem that is loaded this early may not be the version that Bundler wants.

module VouchReporter
  FOLDER = File.expand_path("../..", __FILE__)
  NESTED_RUN = "VOUCH_REPORTING".freeze
  # An installation writes a gem's files within this many seconds of its specification.
  INSTALL_SECONDS = 60
  # Tests may replace the clock and the file system.
  CLOCK = Process.method(:clock_gettime)
  OPEN = File.method(:open)
  NAME = Module.instance_method(:name)

  # One run of a runner, and the file of its events.
  class Run
    def initialize(path, runner, version)
      @pid = Process.pid
      @file = OPEN.call(path, "wb")
      @file.sync = true
      write(event: "begin", runner: runner, version: version, at: now)
    end

    def test(name, status, file, retried = false)
      write(event: "test", name: name, status: status, file: file, retried: retried)
    end

    def failure
      write(event: "failure")
    end

    def finish
      write(event: "end", at: now)
    end

    private

    def now
      CLOCK.call(Process::CLOCK_REALTIME, :millisecond)
    end

    def write(event)
      return unless Process.pid == @pid
      fields = event.reject { |_, value| value.nil? }.map { |key, value| %("#{key}":#{json(value)}) }
      @file.write("{#{fields.join(",")}}\n")
    rescue IOError, SystemCallError
      nil
    end

    def json(value)
      return value.to_s unless value.is_a?(String)
      text = value.dup.force_encoding("UTF-8").scrub
      %("#{text.gsub(/["\\\x00-\x1f]/) { |character| format("\\u%04x", character.ord) }}")
    end
  end

  class << self
    # Says that tests are being loaded, so that a process which ends before it runs them has stopped early.
    def expect_run(runner)
      return if @expected || @run || ENV[NESTED_RUN]
      quietly { Run.new(@expected = new_path, runner, nil) }
    end

    # Yields the run, or nil if it is one that a test has started.
    def report(runner, version)
      return yield(nil) if @run || ENV[NESTED_RUN]
      run = @run = quietly { Run.new(@expected || new_path, runner, version) }
      @expected = nil
      begin
        ENV[NESTED_RUN] = "1"
        yield(run)
      ensure
        ENV.delete(NESTED_RUN)
        @run = nil
        quietly { record_gems }
      end
    end

    def current_run
      @run
    end

    def quietly
      yield
    rescue StandardError
      nil
    end

    # Unlike `prepend`, this gets on with plugins that alias the same method later.
    def wrap(owner, name, &wrapper)
      original = owner.instance_method(name)
      owner.send(:remove_method, name)
      owner.send(:define_method, name) do |*args, &block|
        instance_exec(-> { original.bind(self).call(*args, &block) }, &wrapper)
      end
      owner.send(:ruby2_keywords, name) if owner.respond_to?(:ruby2_keywords, true)
    end

    # Calls the block as soon as a class or module of this name has these methods.
    def once_defined(name, methods, &attach)
      (@awaited ||= {})[name] = [methods, attach]
    end

    def watch
      TracePoint.new(:end) do |point|
        owner = point.self
        name = NAME.bind(owner).call
        methods, attach = @awaited[name]
        defines = ->(method) { owner.respond_to?(method) || owner.method_defined?(method) }
        if attach && methods.all?(&defines)
          @awaited.delete(name)
          quietly { attach.call(owner) }
        end
      end.enable
    end

    private

    def new_path
      "#{FOLDER}/results/ruby-#{CLOCK.call(Process::CLOCK_REALTIME, :nanosecond)}-#{Process.pid}.jsonl"
    end

    def record_gems
      gems = Gem.loaded_specs.values.select { |gem| File.basename(File.dirname(gem.loaded_from.to_s)) == "specifications" }
      append("gems.txt", gems.map { |gem| "#{gem.name}\t#{File.dirname(gem.loaded_from)}" })
      append("edited.txt", gems.flat_map { |gem| edited_files(gem) })
    end

    def edited_files(gem)
      installed = File.ctime(gem.loaded_from) + INSTALL_SECONDS
      folder = "#{gem.full_gem_path}/"
      $LOADED_FEATURES.select { |path| path.start_with?(folder) && File.mtime(path) > installed }
    end

    def append(name, lines)
      OPEN.call("#{FOLDER}/ruby/#{name}", "a") { |file| file.write(lines.map { |line| "#{line}\n" }.join) }
    end
  end
end

unless ENV[VouchReporter::NESTED_RUN]
  VouchReporter.quietly do
    %w[rspec minitest test_unit].each { |runner| load File.expand_path("../vouch_#{runner}.rb", __FILE__) }
    VouchReporter.watch
    if File.basename($0) == "rake_test_loader.rb" ||
       (File.basename($0) =~ /\Atest_.*\.rb\z|_(test|spec)\.rb\z/ && File.binread($0) =~ /minitest|test_helper/i)
      VouchReporter.expect_run("minitest")
    end
  end
end
