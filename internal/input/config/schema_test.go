package config

import (
	"encoding/json"
	"os"
	"reflect"
	"regexp"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"github.com/teardownlint/teardown/internal/model"
	"github.com/teardownlint/teardown/internal/support/golden"
)

const schemaPath = "../../../teardown.schema.json"

type object = map[string]any

// refinements say what reflection cannot see.
var refinements = map[reflect.Type]object{
	reflect.TypeFor[Version]():       {"const": currentVersion},
	reflect.TypeFor[model.Operand](): {"pattern": `^(result|receiver|\*?arg[1-9][0-9]?)$`},
	reflect.TypeFor[model.Failure](): {"enum": []model.Failure{
		model.FailsNull, model.FailsNegative, model.FailsNonzero, model.FailsZero, model.FailsMinusOne, model.FailsStatus, model.FailsNever}},
	reflect.TypeFor[model.Kind](): {"enum": []model.Kind{
		model.Memory, model.Descriptor, model.Stream, model.Lock, model.Mapping, model.Library, model.Handle, model.Pooled}},
	reflect.TypeFor[model.Until]():      {"enum": []model.Until{model.UntilReleased, model.UntilNext}},
	reflect.TypeFor[model.Outcome]():    {"enum": []model.Outcome{model.OnSuccess, model.OnFailure}},
	reflect.TypeFor[model.CFunction]():  {"required": []string{"names"}},
	reflect.TypeFor[model.CPattern]():   {"required": []string{"id", "match"}},
	reflect.TypeFor[model.GoFunction](): {"required": []string{"names"}},
}

func schemaOf(goType reflect.Type) object {
	var schema object
	switch goType.Kind() {
	case reflect.Struct:
		properties := object{}
		for name, field := range keys(goType) {
			property := schemaOf(field.Type)
			if doc := field.Tag.Get("doc"); doc != "" {
				property["description"] = doc
			}
			properties[name] = property
		}
		schema = object{"type": "object", "properties": properties, "additionalProperties": false}
	case reflect.Map:
		schema = object{"type": "object", "propertyNames": schemaOf(goType.Key()), "additionalProperties": schemaOf(goType.Elem())}
	case reflect.Slice:
		schema = object{"type": "array", "items": schemaOf(goType.Elem())}
	case reflect.Bool:
		schema = object{"type": "boolean"}
	case reflect.String:
		schema = object{"type": "string"}
	default:
		schema = object{"type": "integer"}
	}
	if enum, ok := reflect.Zero(goType).Interface().(interface{ Choices() []string }); ok {
		schema["enum"] = enum.Choices()
	}
	for key, value := range refinements[goType] {
		schema[key] = value
	}
	if goType == reflect.TypeFor[RuleName]() {
		return object{"anyOf": []object{schema, {"pattern": "^c-pattern/."}}}
	}
	return schema
}

func TestSchemaFollowsTheTypes(t *testing.T) {
	schema := schemaOf(reflect.TypeFor[Config]())
	schema["$schema"] = "http://json-schema.org/draft-07/schema#"
	schema["title"] = ".teardown.yml"
	text, err := json.MarshalIndent(schema, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	golden.Check(t, schemaPath, append(text, '\n'))
}

func TestSchemaAndParserAgree(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile(schemaPath)
	if err != nil {
		t.Fatal(err)
	}
	manual, err := os.ReadFile("../../../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	valid := map[string]bool{sample: true, "exclud: []": false, "rules: {nope: off}": false, "c: {models: [{releases: arg1}]}": false}
	examples := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllSubmatch(manual, -1)
	if examples == nil {
		t.Fatal("the manual has no examples")
	}
	for _, example := range examples {
		valid[string(example[1])] = true
	}
	for text, want := range valid {
		var document any
		if err := yaml.Unmarshal([]byte(text), &document); err != nil {
			t.Fatal(err)
		}
		_, parseErr := parse("f", []byte(text))
		if schemaErr := schema.Validate(document); (schemaErr == nil) != want || (parseErr == nil) != want {
			t.Errorf("%s\nschema: %v\nparser: %v", text, schemaErr, parseErr)
		}
	}
}
