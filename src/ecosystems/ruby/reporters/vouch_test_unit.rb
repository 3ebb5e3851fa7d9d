# Listens to test-unit beside its own runner.

module VouchReporter
  module ForTestUnit
    # Returns a function that says whether every test that began has ended.
    def self.listen(mediator, run)
      unit = ::Test::Unit
      folder = Dir.pwd
      faults = nil
      has_failed = ->(fault) { fault.is_a?(unit::Failure) || fault.is_a?(unit::Error) }
      mediator.add_listener(unit::TestCase::STARTED_OBJECT, self) { faults = [] }
      mediator.add_listener(unit::TestResult::FAULT, self) do |fault|
        if faults then faults << fault unless fault.is_a?(unit::Notification)
        elsif has_failed.call(fault) then run.failure
        end
      end
      mediator.add_listener(unit::TestCase::FINISHED_OBJECT, self) do |test|
        found = faults || []
        faults = nil
        status = found.any?(&has_failed) ? "failed" : found.empty? ? "passed" : "skipped"
        file = VouchReporter.quietly { File.expand_path(test.class.instance_method(test.method_name).source_location[0], folder) }
        run.test("#{test.class.name}##{test.local_name}", status, file)
      end
      -> { faults.nil? }
    end
  end

  once_defined("Test::Unit::UI::TestRunnerMediator", [:run]) do |mediator|
    wrap(mediator, :run) do |original|
      VouchReporter.report("test-unit", VouchReporter.quietly { ::Test::Unit::VERSION }) do |run|
        is_complete = run && VouchReporter.quietly { ForTestUnit.listen(self, run) }
        result = original.call
        run.finish if is_complete && is_complete.call
        result
      end
    end
  end
end
