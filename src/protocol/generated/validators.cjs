// Generated from schema/contract.json by `npm run generate`. Do not edit.
"use strict";
exports.initialize = validate22;
const schema7 = {"description":"Params of initialize.","type":"object","properties":{"client":{"description":"The host.","allOf":[{"$ref":"#/definitions/Program"}]},"activity":{"description":"Whether this connection gets goal/activity. Left out, it stays as it is: off at first.","type":"boolean"}},"additionalProperties":false};
const schema8 = {"description":"A program's name and version.","type":"object","properties":{"name":{"description":"Its name.","type":"string","maxLength":200},"version":{"description":"Its version.","type":"string","maxLength":200}},"required":["name","version"],"additionalProperties":false};
const func2 = require("ajv/dist/runtime/ucs2length").default;

function validate23(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
let missing0;
if(((data.name === undefined) && (missing0 = "name")) || ((data.version === undefined) && (missing0 = "version"))){
validate23.errors = [{instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: missing0}}];
return false;
}
else {
const _errs1 = errors;
for(const key0 in data){
if(!((key0 === "name") || (key0 === "version"))){
validate23.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.name !== undefined){
let data0 = data.name;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(func2(data0) > 200){
validate23.errors = [{instancePath:instancePath+"/name",schemaPath:"#/properties/name/maxLength",keyword:"maxLength",params:{limit: 200}}];
return false;
}
}
else {
validate23.errors = [{instancePath:instancePath+"/name",schemaPath:"#/properties/name/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.version !== undefined){
let data1 = data.version;
const _errs4 = errors;
if(errors === _errs4){
if(typeof data1 === "string"){
if(func2(data1) > 200){
validate23.errors = [{instancePath:instancePath+"/version",schemaPath:"#/properties/version/maxLength",keyword:"maxLength",params:{limit: 200}}];
return false;
}
}
else {
validate23.errors = [{instancePath:instancePath+"/version",schemaPath:"#/properties/version/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
else {
validate23.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate23.errors = vErrors;
return errors === 0;
}


function validate22(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!((key0 === "client") || (key0 === "activity"))){
validate22.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.client !== undefined){
const _errs2 = errors;
if(!(validate23(data.client, {instancePath:instancePath+"/client",parentData:data,parentDataProperty:"client",rootData}))){
vErrors = vErrors === null ? validate23.errors : vErrors.concat(validate23.errors);
errors = vErrors.length;
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.activity !== undefined){
const _errs4 = errors;
if(typeof data.activity !== "boolean"){
validate22.errors = [{instancePath:instancePath+"/activity",schemaPath:"#/properties/activity/type",keyword:"type",params:{type: "boolean"}}];
return false;
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
}
}
}
else {
validate22.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate22.errors = vErrors;
return errors === 0;
}

exports["rpc.discover"] = validate25;
const schema9 = {"description":"No params.","type":"object","properties":{},"additionalProperties":false};

function validate25(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
for(const key0 in data){
validate25.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
else {
validate25.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate25.errors = vErrors;
return errors === 0;
}

exports["goal/create"] = validate26;
const schema10 = {"description":"Params of goal/create.","type":"object","properties":{"objective":{"description":"What to achieve.","type":"string","maxLength":100000,"pattern":"\\S"},"criteria":{"description":"What must be true at the end. A string is a criterion with no check.","type":"array","items":{"if":{"type":"string"},"then":{"type":"string","maxLength":20000,"pattern":"\\S"},"else":{"$ref":"#/definitions/CriterionSpec"}},"maxItems":200},"protect":{"description":"Globs, relative to the workspace, of files that the work must leave as they are.","type":"array","items":{"type":"string","minLength":1,"maxLength":1000,"pattern":"^[^\\u0000]*$"},"maxItems":200},"mode":{"description":"Default: solo.","allOf":[{"$ref":"#/definitions/Mode"}]},"limits":{"description":"Merged by key.","allOf":[{"$ref":"#/definitions/LimitsSpec"}]},"evaluator":{"description":"The evaluator's options, or false for none.","if":{"type":"object"},"then":{"$ref":"#/definitions/EvaluatorSpec"},"else":{"const":false}},"worker":{"description":"How workers run.","allOf":[{"$ref":"#/definitions/WorkerSpec"}]},"worktree":{"description":"Work in a git worktree of the goal's own. Needs a mode with workers. Default: on for a pipeline in a git repository.","if":{"type":"object"},"then":{"$ref":"#/definitions/WorktreeSpec"},"else":{"type":"boolean"}},"pipeline":{"description":"For the pipeline mode.","allOf":[{"$ref":"#/definitions/PipelineSpec"}]},"backlog":{"description":"For the backlog mode.","allOf":[{"$ref":"#/definitions/BacklogSpec"}]},"id":{"description":"The goal's id. With it, a retry is safe.","type":"string","minLength":1,"maxLength":100,"pattern":"^[^\\u0000-\\u001f\\u007f]*$"},"start":{"description":"false creates it paused.","type":"boolean","default":true},"replace":{"description":"End an unfinished goal first.","type":"boolean","default":false},"allowTestChanges":{"description":"Whether the checks may pass because tests changed. Default: the evaluator decides from the user's words.","type":"boolean"},"commitMessage":{"description":"The message of the goal's commits. `{{title}}` and `{{id}}` are filled in.","type":"string","maxLength":2000,"pattern":"^\\s*[^\\s\\u0000][^\\u0000]*$"},"onStop":{"description":"A shell command that runs whenever the goal stops by itself, with `{goal}` as JSON on its input.","type":"string","maxLength":20000,"pattern":"^\\s*[^\\s\\u0000][^\\u0000]*$"},"images":{"description":"Shown to whoever works on the goal. A goal holds up to 20, of 16,000,000 base64 characters in all.","type":"array","items":{"$ref":"#/definitions/Image"},"maxItems":20}},"required":["objective"],"additionalProperties":false};
const func4 = Object.prototype.hasOwnProperty;
const pattern0 = new RegExp("\\S", "u");
const pattern5 = new RegExp("^[^\\u0000]*$", "u");
const pattern2 = new RegExp("^[^\\u0000-\\u001f\\u007f]*$", "u");
const pattern4 = new RegExp("^\\s*[^\\s\\u0000][^\\u0000]*$", "u");
const schema11 = {"description":"A criterion with its options.","type":"object","properties":{"id":{"description":"Unique in the goal. Default: c1, c2, … by position. `objective`, `protect` and `integrity` are reserved.","type":"string","minLength":1,"maxLength":100,"pattern":"^[^\\u0000-\\u001f\\u007f]*$"},"text":{"description":"What must be true.","type":"string","maxLength":20000,"pattern":"\\S"},"check":{"description":"A shell command that decides the criterion: exit 0 is met.","type":"string","maxLength":20000,"pattern":"^\\s*[^\\s\\u0000][^\\u0000]*$"},"timeoutSec":{"description":"How long the check may run.","type":"number","exclusiveMinimum":0,"maximum":2000000,"default":600},"hidden":{"description":"Keep the check's command and output from every model.","type":"boolean","default":false},"baseline":{"description":"false runs the check only in the goal's own verification, after the others have passed.","type":"boolean","default":true}},"required":["text"],"additionalProperties":false};

function validate27(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
let missing0;
if((data.text === undefined) && (missing0 = "text")){
validate27.errors = [{instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: missing0}}];
return false;
}
else {
const _errs1 = errors;
for(const key0 in data){
if(!((((((key0 === "id") || (key0 === "text")) || (key0 === "check")) || (key0 === "timeoutSec")) || (key0 === "hidden")) || (key0 === "baseline"))){
validate27.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.id !== undefined){
let data0 = data.id;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(func2(data0) > 100){
validate27.errors = [{instancePath:instancePath+"/id",schemaPath:"#/properties/id/maxLength",keyword:"maxLength",params:{limit: 100}}];
return false;
}
else {
if(func2(data0) < 1){
validate27.errors = [{instancePath:instancePath+"/id",schemaPath:"#/properties/id/minLength",keyword:"minLength",params:{limit: 1}}];
return false;
}
else {
if(!pattern2.test(data0)){
validate27.errors = [{instancePath:instancePath+"/id",schemaPath:"#/properties/id/pattern",keyword:"pattern",params:{pattern: "^[^\\u0000-\\u001f\\u007f]*$"}}];
return false;
}
}
}
}
else {
validate27.errors = [{instancePath:instancePath+"/id",schemaPath:"#/properties/id/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.text !== undefined){
let data1 = data.text;
const _errs4 = errors;
if(errors === _errs4){
if(typeof data1 === "string"){
if(func2(data1) > 20000){
validate27.errors = [{instancePath:instancePath+"/text",schemaPath:"#/properties/text/maxLength",keyword:"maxLength",params:{limit: 20000}}];
return false;
}
else {
if(!pattern0.test(data1)){
validate27.errors = [{instancePath:instancePath+"/text",schemaPath:"#/properties/text/pattern",keyword:"pattern",params:{pattern: "\\S"}}];
return false;
}
}
}
else {
validate27.errors = [{instancePath:instancePath+"/text",schemaPath:"#/properties/text/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.check !== undefined){
let data2 = data.check;
const _errs6 = errors;
if(errors === _errs6){
if(typeof data2 === "string"){
if(func2(data2) > 20000){
validate27.errors = [{instancePath:instancePath+"/check",schemaPath:"#/properties/check/maxLength",keyword:"maxLength",params:{limit: 20000}}];
return false;
}
else {
if(!pattern4.test(data2)){
validate27.errors = [{instancePath:instancePath+"/check",schemaPath:"#/properties/check/pattern",keyword:"pattern",params:{pattern: "^\\s*[^\\s\\u0000][^\\u0000]*$"}}];
return false;
}
}
}
else {
validate27.errors = [{instancePath:instancePath+"/check",schemaPath:"#/properties/check/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs6 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.timeoutSec !== undefined){
let data3 = data.timeoutSec;
const _errs8 = errors;
if(errors === _errs8){
if((typeof data3 == "number") && (isFinite(data3))){
if(data3 > 2000000 || isNaN(data3)){
validate27.errors = [{instancePath:instancePath+"/timeoutSec",schemaPath:"#/properties/timeoutSec/maximum",keyword:"maximum",params:{comparison: "<=", limit: 2000000}}];
return false;
}
else {
if(data3 <= 0 || isNaN(data3)){
validate27.errors = [{instancePath:instancePath+"/timeoutSec",schemaPath:"#/properties/timeoutSec/exclusiveMinimum",keyword:"exclusiveMinimum",params:{comparison: ">", limit: 0}}];
return false;
}
}
}
else {
validate27.errors = [{instancePath:instancePath+"/timeoutSec",schemaPath:"#/properties/timeoutSec/type",keyword:"type",params:{type: "number"}}];
return false;
}
}
var valid0 = _errs8 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.hidden !== undefined){
const _errs10 = errors;
if(typeof data.hidden !== "boolean"){
validate27.errors = [{instancePath:instancePath+"/hidden",schemaPath:"#/properties/hidden/type",keyword:"type",params:{type: "boolean"}}];
return false;
}
var valid0 = _errs10 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.baseline !== undefined){
const _errs12 = errors;
if(typeof data.baseline !== "boolean"){
validate27.errors = [{instancePath:instancePath+"/baseline",schemaPath:"#/properties/baseline/type",keyword:"type",params:{type: "boolean"}}];
return false;
}
var valid0 = _errs12 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
}
}
}
else {
validate27.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate27.errors = vErrors;
return errors === 0;
}

const schema12 = {"description":"Who works: this session's agent, background workers, or workers in stages.","enum":["solo","worker","pipeline","backlog"]};

function validate29(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(!((((data === "solo") || (data === "worker")) || (data === "pipeline")) || (data === "backlog"))){
validate29.errors = [{instancePath,schemaPath:"#/enum",keyword:"enum",params:{allowedValues: schema12.enum}}];
return false;
}
validate29.errors = vErrors;
return errors === 0;
}

const schema13 = {"description":"Limits to set. null is no limit.","type":"object","properties":{"tokens":{"description":"Input, output and cache-write tokens over all roles.","type":["integer","null"],"minimum":1,"default":null},"costUsd":{"description":"Cost in US dollars over all roles.","type":["number","null"],"exclusiveMinimum":0,"default":25},"deadline":{"description":"An ISO time with a zone. It keeps running during a pause.","type":["string","null"],"pattern":"^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d(:\\d\\d(\\.\\d+)?)?(Z|[+-]\\d\\d:\\d\\d)$","default":null},"attempts":{"description":"Attempts; in a staged mode, for each stage or task. A backlog's default is 10.","type":["integer","null"],"minimum":1,"default":50},"turns":{"description":"Model requests over all roles.","type":["integer","null"],"minimum":1,"default":2000},"noProgress":{"description":"Attempts in a row without progress.","type":["integer","null"],"minimum":1,"default":3},"idleSec":{"description":"Seconds without output before the watchdog acts.","type":["number","null"],"exclusiveMinimum":0,"default":900},"toolSec":{"description":"The longest that one tool call may run, in seconds.","type":["number","null"],"exclusiveMinimum":0,"default":3600}},"additionalProperties":false};
const pattern6 = new RegExp("^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d(:\\d\\d(\\.\\d+)?)?(Z|[+-]\\d\\d:\\d\\d)$", "u");

function validate31(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!((((((((key0 === "tokens") || (key0 === "costUsd")) || (key0 === "deadline")) || (key0 === "attempts")) || (key0 === "turns")) || (key0 === "noProgress")) || (key0 === "idleSec")) || (key0 === "toolSec"))){
validate31.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.tokens !== undefined){
let data0 = data.tokens;
const _errs2 = errors;
if((!(((typeof data0 == "number") && (!(data0 % 1) && !isNaN(data0))) && (isFinite(data0)))) && (data0 !== null)){
validate31.errors = [{instancePath:instancePath+"/tokens",schemaPath:"#/properties/tokens/type",keyword:"type",params:{type: schema13.properties.tokens.type}}];
return false;
}
if(errors === _errs2){
if((typeof data0 == "number") && (isFinite(data0))){
if(data0 < 1 || isNaN(data0)){
validate31.errors = [{instancePath:instancePath+"/tokens",schemaPath:"#/properties/tokens/minimum",keyword:"minimum",params:{comparison: ">=", limit: 1}}];
return false;
}
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.costUsd !== undefined){
let data1 = data.costUsd;
const _errs4 = errors;
if((!((typeof data1 == "number") && (isFinite(data1)))) && (data1 !== null)){
validate31.errors = [{instancePath:instancePath+"/costUsd",schemaPath:"#/properties/costUsd/type",keyword:"type",params:{type: schema13.properties.costUsd.type}}];
return false;
}
if(errors === _errs4){
if((typeof data1 == "number") && (isFinite(data1))){
if(data1 <= 0 || isNaN(data1)){
validate31.errors = [{instancePath:instancePath+"/costUsd",schemaPath:"#/properties/costUsd/exclusiveMinimum",keyword:"exclusiveMinimum",params:{comparison: ">", limit: 0}}];
return false;
}
}
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.deadline !== undefined){
let data2 = data.deadline;
const _errs6 = errors;
if((typeof data2 !== "string") && (data2 !== null)){
validate31.errors = [{instancePath:instancePath+"/deadline",schemaPath:"#/properties/deadline/type",keyword:"type",params:{type: schema13.properties.deadline.type}}];
return false;
}
if(errors === _errs6){
if(typeof data2 === "string"){
if(!pattern6.test(data2)){
validate31.errors = [{instancePath:instancePath+"/deadline",schemaPath:"#/properties/deadline/pattern",keyword:"pattern",params:{pattern: "^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d(:\\d\\d(\\.\\d+)?)?(Z|[+-]\\d\\d:\\d\\d)$"}}];
return false;
}
}
}
var valid0 = _errs6 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.attempts !== undefined){
let data3 = data.attempts;
const _errs8 = errors;
if((!(((typeof data3 == "number") && (!(data3 % 1) && !isNaN(data3))) && (isFinite(data3)))) && (data3 !== null)){
validate31.errors = [{instancePath:instancePath+"/attempts",schemaPath:"#/properties/attempts/type",keyword:"type",params:{type: schema13.properties.attempts.type}}];
return false;
}
if(errors === _errs8){
if((typeof data3 == "number") && (isFinite(data3))){
if(data3 < 1 || isNaN(data3)){
validate31.errors = [{instancePath:instancePath+"/attempts",schemaPath:"#/properties/attempts/minimum",keyword:"minimum",params:{comparison: ">=", limit: 1}}];
return false;
}
}
}
var valid0 = _errs8 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.turns !== undefined){
let data4 = data.turns;
const _errs10 = errors;
if((!(((typeof data4 == "number") && (!(data4 % 1) && !isNaN(data4))) && (isFinite(data4)))) && (data4 !== null)){
validate31.errors = [{instancePath:instancePath+"/turns",schemaPath:"#/properties/turns/type",keyword:"type",params:{type: schema13.properties.turns.type}}];
return false;
}
if(errors === _errs10){
if((typeof data4 == "number") && (isFinite(data4))){
if(data4 < 1 || isNaN(data4)){
validate31.errors = [{instancePath:instancePath+"/turns",schemaPath:"#/properties/turns/minimum",keyword:"minimum",params:{comparison: ">=", limit: 1}}];
return false;
}
}
}
var valid0 = _errs10 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.noProgress !== undefined){
let data5 = data.noProgress;
const _errs12 = errors;
if((!(((typeof data5 == "number") && (!(data5 % 1) && !isNaN(data5))) && (isFinite(data5)))) && (data5 !== null)){
validate31.errors = [{instancePath:instancePath+"/noProgress",schemaPath:"#/properties/noProgress/type",keyword:"type",params:{type: schema13.properties.noProgress.type}}];
return false;
}
if(errors === _errs12){
if((typeof data5 == "number") && (isFinite(data5))){
if(data5 < 1 || isNaN(data5)){
validate31.errors = [{instancePath:instancePath+"/noProgress",schemaPath:"#/properties/noProgress/minimum",keyword:"minimum",params:{comparison: ">=", limit: 1}}];
return false;
}
}
}
var valid0 = _errs12 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.idleSec !== undefined){
let data6 = data.idleSec;
const _errs14 = errors;
if((!((typeof data6 == "number") && (isFinite(data6)))) && (data6 !== null)){
validate31.errors = [{instancePath:instancePath+"/idleSec",schemaPath:"#/properties/idleSec/type",keyword:"type",params:{type: schema13.properties.idleSec.type}}];
return false;
}
if(errors === _errs14){
if((typeof data6 == "number") && (isFinite(data6))){
if(data6 <= 0 || isNaN(data6)){
validate31.errors = [{instancePath:instancePath+"/idleSec",schemaPath:"#/properties/idleSec/exclusiveMinimum",keyword:"exclusiveMinimum",params:{comparison: ">", limit: 0}}];
return false;
}
}
}
var valid0 = _errs14 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.toolSec !== undefined){
let data7 = data.toolSec;
const _errs16 = errors;
if((!((typeof data7 == "number") && (isFinite(data7)))) && (data7 !== null)){
validate31.errors = [{instancePath:instancePath+"/toolSec",schemaPath:"#/properties/toolSec/type",keyword:"type",params:{type: schema13.properties.toolSec.type}}];
return false;
}
if(errors === _errs16){
if((typeof data7 == "number") && (isFinite(data7))){
if(data7 <= 0 || isNaN(data7)){
validate31.errors = [{instancePath:instancePath+"/toolSec",schemaPath:"#/properties/toolSec/exclusiveMinimum",keyword:"exclusiveMinimum",params:{comparison: ">", limit: 0}}];
return false;
}
}
}
var valid0 = _errs16 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
}
}
}
}
else {
validate31.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate31.errors = vErrors;
return errors === 0;
}

const schema14 = {"description":"Options of the evaluator.","type":"object","properties":{"model":{"description":"provider/id. Default: the session's model.","type":"string","minLength":1,"maxLength":300},"timeoutSec":{"description":"How long one evaluation may take.","type":"number","exclusiveMinimum":0,"maximum":2000000,"default":300}},"additionalProperties":false};

function validate33(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!((key0 === "model") || (key0 === "timeoutSec"))){
validate33.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.model !== undefined){
let data0 = data.model;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(func2(data0) > 300){
validate33.errors = [{instancePath:instancePath+"/model",schemaPath:"#/properties/model/maxLength",keyword:"maxLength",params:{limit: 300}}];
return false;
}
else {
if(func2(data0) < 1){
validate33.errors = [{instancePath:instancePath+"/model",schemaPath:"#/properties/model/minLength",keyword:"minLength",params:{limit: 1}}];
return false;
}
}
}
else {
validate33.errors = [{instancePath:instancePath+"/model",schemaPath:"#/properties/model/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.timeoutSec !== undefined){
let data1 = data.timeoutSec;
const _errs4 = errors;
if(errors === _errs4){
if((typeof data1 == "number") && (isFinite(data1))){
if(data1 > 2000000 || isNaN(data1)){
validate33.errors = [{instancePath:instancePath+"/timeoutSec",schemaPath:"#/properties/timeoutSec/maximum",keyword:"maximum",params:{comparison: "<=", limit: 2000000}}];
return false;
}
else {
if(data1 <= 0 || isNaN(data1)){
validate33.errors = [{instancePath:instancePath+"/timeoutSec",schemaPath:"#/properties/timeoutSec/exclusiveMinimum",keyword:"exclusiveMinimum",params:{comparison: ">", limit: 0}}];
return false;
}
}
}
else {
validate33.errors = [{instancePath:instancePath+"/timeoutSec",schemaPath:"#/properties/timeoutSec/type",keyword:"type",params:{type: "number"}}];
return false;
}
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
}
}
}
else {
validate33.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate33.errors = vErrors;
return errors === 0;
}

const schema15 = {"description":"Options of the workers.","type":"object","properties":{"model":{"description":"provider/id. Default: the session's model.","type":"string","minLength":1,"maxLength":300},"runner":{"description":"Default: pi.","allOf":[{"$ref":"#/definitions/RunnerName"}]}},"additionalProperties":false};
const schema16 = {"description":"What runs workers and the evaluator.","enum":["pi","pi-subagents"]};

function validate36(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(!((data === "pi") || (data === "pi-subagents"))){
validate36.errors = [{instancePath,schemaPath:"#/enum",keyword:"enum",params:{allowedValues: schema16.enum}}];
return false;
}
validate36.errors = vErrors;
return errors === 0;
}


function validate35(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!((key0 === "model") || (key0 === "runner"))){
validate35.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.model !== undefined){
let data0 = data.model;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(func2(data0) > 300){
validate35.errors = [{instancePath:instancePath+"/model",schemaPath:"#/properties/model/maxLength",keyword:"maxLength",params:{limit: 300}}];
return false;
}
else {
if(func2(data0) < 1){
validate35.errors = [{instancePath:instancePath+"/model",schemaPath:"#/properties/model/minLength",keyword:"minLength",params:{limit: 1}}];
return false;
}
}
}
else {
validate35.errors = [{instancePath:instancePath+"/model",schemaPath:"#/properties/model/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.runner !== undefined){
const _errs4 = errors;
if(!(validate36(data.runner, {instancePath:instancePath+"/runner",parentData:data,parentDataProperty:"runner",rootData}))){
vErrors = vErrors === null ? validate36.errors : vErrors.concat(validate36.errors);
errors = vErrors.length;
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
}
}
}
else {
validate35.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate35.errors = vErrors;
return errors === 0;
}

const schema17 = {"description":"How a goal's worktree is made.","type":"object","properties":{"base":{"description":"A revision, or another goal's id, to start from. Default: the checkout as it stands.","type":"string","minLength":1,"maxLength":1000,"pattern":"^[^\\u0000-\\u001f\\u007f]*$"},"copy":{"description":"More ignored files to copy, in gitignore syntax.","type":"array","items":{"type":"string","minLength":1,"maxLength":1000,"pattern":"^[^\\u0000\\n]*$"},"maxItems":200},"setup":{"description":"A shell command that runs once, before the baseline.","type":"string","maxLength":20000,"pattern":"^\\s*[^\\s\\u0000][^\\u0000]*$"}},"additionalProperties":false};
const pattern8 = new RegExp("^[^\\u0000\\n]*$", "u");

function validate39(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(((key0 === "base") || (key0 === "copy")) || (key0 === "setup"))){
validate39.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.base !== undefined){
let data0 = data.base;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(func2(data0) > 1000){
validate39.errors = [{instancePath:instancePath+"/base",schemaPath:"#/properties/base/maxLength",keyword:"maxLength",params:{limit: 1000}}];
return false;
}
else {
if(func2(data0) < 1){
validate39.errors = [{instancePath:instancePath+"/base",schemaPath:"#/properties/base/minLength",keyword:"minLength",params:{limit: 1}}];
return false;
}
else {
if(!pattern2.test(data0)){
validate39.errors = [{instancePath:instancePath+"/base",schemaPath:"#/properties/base/pattern",keyword:"pattern",params:{pattern: "^[^\\u0000-\\u001f\\u007f]*$"}}];
return false;
}
}
}
}
else {
validate39.errors = [{instancePath:instancePath+"/base",schemaPath:"#/properties/base/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.copy !== undefined){
let data1 = data.copy;
const _errs4 = errors;
if(errors === _errs4){
if(Array.isArray(data1)){
if(data1.length > 200){
validate39.errors = [{instancePath:instancePath+"/copy",schemaPath:"#/properties/copy/maxItems",keyword:"maxItems",params:{limit: 200}}];
return false;
}
else {
var valid1 = true;
const len0 = data1.length;
for(let i0=0; i0<len0; i0++){
let data2 = data1[i0];
const _errs6 = errors;
if(errors === _errs6){
if(typeof data2 === "string"){
if(func2(data2) > 1000){
validate39.errors = [{instancePath:instancePath+"/copy/" + i0,schemaPath:"#/properties/copy/items/maxLength",keyword:"maxLength",params:{limit: 1000}}];
return false;
}
else {
if(func2(data2) < 1){
validate39.errors = [{instancePath:instancePath+"/copy/" + i0,schemaPath:"#/properties/copy/items/minLength",keyword:"minLength",params:{limit: 1}}];
return false;
}
else {
if(!pattern8.test(data2)){
validate39.errors = [{instancePath:instancePath+"/copy/" + i0,schemaPath:"#/properties/copy/items/pattern",keyword:"pattern",params:{pattern: "^[^\\u0000\\n]*$"}}];
return false;
}
}
}
}
else {
validate39.errors = [{instancePath:instancePath+"/copy/" + i0,schemaPath:"#/properties/copy/items/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid1 = _errs6 === errors;
if(!valid1){
break;
}
}
}
}
else {
validate39.errors = [{instancePath:instancePath+"/copy",schemaPath:"#/properties/copy/type",keyword:"type",params:{type: "array"}}];
return false;
}
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.setup !== undefined){
let data3 = data.setup;
const _errs8 = errors;
if(errors === _errs8){
if(typeof data3 === "string"){
if(func2(data3) > 20000){
validate39.errors = [{instancePath:instancePath+"/setup",schemaPath:"#/properties/setup/maxLength",keyword:"maxLength",params:{limit: 20000}}];
return false;
}
else {
if(!pattern4.test(data3)){
validate39.errors = [{instancePath:instancePath+"/setup",schemaPath:"#/properties/setup/pattern",keyword:"pattern",params:{pattern: "^\\s*[^\\s\\u0000][^\\u0000]*$"}}];
return false;
}
}
}
else {
validate39.errors = [{instancePath:instancePath+"/setup",schemaPath:"#/properties/setup/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs8 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
else {
validate39.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate39.errors = vErrors;
return errors === 0;
}

const schema18 = {"description":"Options of the pipeline mode.","type":"object","properties":{"planning":{"description":"`ralplan`: an architect and a critic review the plan. `direct`: nobody does. false: no plan.","enum":["ralplan","direct",false],"default":"ralplan"},"deliberate":{"description":"Add a pre-mortem and a fuller test plan.","type":"boolean","default":false},"execution":{"description":"One worker, or a team that takes independent tasks in parallel.","enum":["solo","team"],"default":"solo"},"maxParallel":{"description":"The most workers that a team runs at once.","type":"integer","minimum":1,"maximum":16,"default":3},"verification":{"description":"The review against the plan, or false.","if":{"type":"object"},"then":{"$ref":"#/definitions/ReviewSpec"},"else":{"const":false}},"qa":{"description":"Run the checks, or the project's build, lint and tests.","type":"boolean","default":true},"approvePlan":{"description":"Wait for the user once the plan is agreed. The goal stops as `needs_input` with the plan in its reason, and the plan stage is `blocked`. A plain goal/resume approves the plan; one with a `message` sends it back to the planner.","type":"boolean","default":false}},"additionalProperties":false};
const schema19 = {"description":"Options of the verify stage.","type":"object","properties":{"engine":{"description":"The review-and-fix cycle.","enum":["ralph"]},"maxIterations":{"description":"Rounds of fixes before the goal is blocked.","type":"integer","minimum":1,"default":10}},"additionalProperties":false};

function validate42(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!((key0 === "engine") || (key0 === "maxIterations"))){
validate42.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.engine !== undefined){
const _errs2 = errors;
if(!(data.engine === "ralph")){
validate42.errors = [{instancePath:instancePath+"/engine",schemaPath:"#/properties/engine/enum",keyword:"enum",params:{allowedValues: schema19.properties.engine.enum}}];
return false;
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.maxIterations !== undefined){
let data1 = data.maxIterations;
const _errs3 = errors;
if(!(((typeof data1 == "number") && (!(data1 % 1) && !isNaN(data1))) && (isFinite(data1)))){
validate42.errors = [{instancePath:instancePath+"/maxIterations",schemaPath:"#/properties/maxIterations/type",keyword:"type",params:{type: "integer"}}];
return false;
}
if(errors === _errs3){
if((typeof data1 == "number") && (isFinite(data1))){
if(data1 < 1 || isNaN(data1)){
validate42.errors = [{instancePath:instancePath+"/maxIterations",schemaPath:"#/properties/maxIterations/minimum",keyword:"minimum",params:{comparison: ">=", limit: 1}}];
return false;
}
}
}
var valid0 = _errs3 === errors;
}
else {
var valid0 = true;
}
}
}
}
else {
validate42.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate42.errors = vErrors;
return errors === 0;
}


function validate41(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(((((((key0 === "planning") || (key0 === "deliberate")) || (key0 === "execution")) || (key0 === "maxParallel")) || (key0 === "verification")) || (key0 === "qa")) || (key0 === "approvePlan"))){
validate41.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.planning !== undefined){
let data0 = data.planning;
const _errs2 = errors;
if(!(((data0 === "ralplan") || (data0 === "direct")) || (data0 === false))){
validate41.errors = [{instancePath:instancePath+"/planning",schemaPath:"#/properties/planning/enum",keyword:"enum",params:{allowedValues: schema18.properties.planning.enum}}];
return false;
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.deliberate !== undefined){
const _errs3 = errors;
if(typeof data.deliberate !== "boolean"){
validate41.errors = [{instancePath:instancePath+"/deliberate",schemaPath:"#/properties/deliberate/type",keyword:"type",params:{type: "boolean"}}];
return false;
}
var valid0 = _errs3 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.execution !== undefined){
let data2 = data.execution;
const _errs5 = errors;
if(!((data2 === "solo") || (data2 === "team"))){
validate41.errors = [{instancePath:instancePath+"/execution",schemaPath:"#/properties/execution/enum",keyword:"enum",params:{allowedValues: schema18.properties.execution.enum}}];
return false;
}
var valid0 = _errs5 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.maxParallel !== undefined){
let data3 = data.maxParallel;
const _errs6 = errors;
if(!(((typeof data3 == "number") && (!(data3 % 1) && !isNaN(data3))) && (isFinite(data3)))){
validate41.errors = [{instancePath:instancePath+"/maxParallel",schemaPath:"#/properties/maxParallel/type",keyword:"type",params:{type: "integer"}}];
return false;
}
if(errors === _errs6){
if((typeof data3 == "number") && (isFinite(data3))){
if(data3 > 16 || isNaN(data3)){
validate41.errors = [{instancePath:instancePath+"/maxParallel",schemaPath:"#/properties/maxParallel/maximum",keyword:"maximum",params:{comparison: "<=", limit: 16}}];
return false;
}
else {
if(data3 < 1 || isNaN(data3)){
validate41.errors = [{instancePath:instancePath+"/maxParallel",schemaPath:"#/properties/maxParallel/minimum",keyword:"minimum",params:{comparison: ">=", limit: 1}}];
return false;
}
}
}
}
var valid0 = _errs6 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.verification !== undefined){
let data4 = data.verification;
const _errs8 = errors;
const _errs9 = errors;
let valid1 = true;
const _errs10 = errors;
if(!(data4 && typeof data4 == "object" && !Array.isArray(data4))){
const err0 = {};
if(vErrors === null){
vErrors = [err0];
}
else {
vErrors.push(err0);
}
errors++;
}
var _valid0 = _errs10 === errors;
errors = _errs9;
if(vErrors !== null){
if(_errs9){
vErrors.length = _errs9;
}
else {
vErrors = null;
}
}
let ifClause0;
if(_valid0){
const _errs12 = errors;
if(!(validate42(data4, {instancePath:instancePath+"/verification",parentData:data,parentDataProperty:"verification",rootData}))){
vErrors = vErrors === null ? validate42.errors : vErrors.concat(validate42.errors);
errors = vErrors.length;
}
var _valid0 = _errs12 === errors;
valid1 = _valid0;
ifClause0 = "then";
}
else {
const _errs13 = errors;
if(false !== data4){
validate41.errors = [{instancePath:instancePath+"/verification",schemaPath:"#/properties/verification/else/const",keyword:"const",params:{allowedValue: false}}];
return false;
}
var _valid0 = _errs13 === errors;
valid1 = _valid0;
ifClause0 = "else";
}
if(!valid1){
const err1 = {instancePath:instancePath+"/verification",schemaPath:"#/properties/verification/if",keyword:"if",params:{failingKeyword: ifClause0}};
if(vErrors === null){
vErrors = [err1];
}
else {
vErrors.push(err1);
}
errors++;
validate41.errors = vErrors;
return false;
}
var valid0 = _errs8 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.qa !== undefined){
const _errs14 = errors;
if(typeof data.qa !== "boolean"){
validate41.errors = [{instancePath:instancePath+"/qa",schemaPath:"#/properties/qa/type",keyword:"type",params:{type: "boolean"}}];
return false;
}
var valid0 = _errs14 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.approvePlan !== undefined){
const _errs16 = errors;
if(typeof data.approvePlan !== "boolean"){
validate41.errors = [{instancePath:instancePath+"/approvePlan",schemaPath:"#/properties/approvePlan/type",keyword:"type",params:{type: "boolean"}}];
return false;
}
var valid0 = _errs16 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
}
}
}
else {
validate41.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate41.errors = vErrors;
return errors === 0;
}

const schema20 = {"description":"Options of the backlog mode.","type":"object","properties":{"file":{"description":"The task file, relative to the workspace. Default: prd.json, unless `tasks` is given.","type":"string","minLength":1,"maxLength":4096,"pattern":"^[^\\u0000]*$"},"tasks":{"description":"The tasks of a backlog that has no file. Only at creation; goal/enqueue adds more.","type":"array","items":{"$ref":"#/definitions/Task"},"minItems":1,"maxItems":2000},"maxParallel":{"description":"The most tasks that are worked at once.","type":"integer","minimum":1,"maximum":16,"default":1}},"additionalProperties":false};
const schema21 = {"description":"One piece of a backlog. It is worked and verified by itself, and lands as one commit.","type":"object","properties":{"id":{"description":"Unique in the backlog.","type":"string","minLength":1,"maxLength":100,"pattern":"^[^\\u0000-\\u001f\\u007f]*$"},"title":{"description":"What to do. Its first line names the commit.","type":"string","maxLength":100000,"pattern":"\\S"},"description":{"description":"More for the worker and the evaluator.","type":"string","maxLength":100000},"criteria":{"description":"What must be true of this task, beside the goal's checks. A criterion's `check` is a shell command.","type":"array","items":{"if":{"type":"string"},"then":{"type":"string","maxLength":20000,"pattern":"\\S"},"else":{"$ref":"#/definitions/CriterionSpec"}},"maxItems":200},"dependsOn":{"description":"The ids of the tasks that must land first.","type":"array","items":{"description":"A task's id.","type":"string","minLength":1,"maxLength":100,"pattern":"^[^\\u0000-\\u001f\\u007f]*$"},"maxItems":2000},"limits":{"description":"This task's share. Once it is used up, the task is set aside. The goal's budget holds as well.","allOf":[{"$ref":"#/definitions/LimitsSpec"}]}},"required":["id","title"],"additionalProperties":false};

function validate46(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
let missing0;
if(((data.id === undefined) && (missing0 = "id")) || ((data.title === undefined) && (missing0 = "title"))){
validate46.errors = [{instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: missing0}}];
return false;
}
else {
const _errs1 = errors;
for(const key0 in data){
if(!((((((key0 === "id") || (key0 === "title")) || (key0 === "description")) || (key0 === "criteria")) || (key0 === "dependsOn")) || (key0 === "limits"))){
validate46.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.id !== undefined){
let data0 = data.id;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(func2(data0) > 100){
validate46.errors = [{instancePath:instancePath+"/id",schemaPath:"#/properties/id/maxLength",keyword:"maxLength",params:{limit: 100}}];
return false;
}
else {
if(func2(data0) < 1){
validate46.errors = [{instancePath:instancePath+"/id",schemaPath:"#/properties/id/minLength",keyword:"minLength",params:{limit: 1}}];
return false;
}
else {
if(!pattern2.test(data0)){
validate46.errors = [{instancePath:instancePath+"/id",schemaPath:"#/properties/id/pattern",keyword:"pattern",params:{pattern: "^[^\\u0000-\\u001f\\u007f]*$"}}];
return false;
}
}
}
}
else {
validate46.errors = [{instancePath:instancePath+"/id",schemaPath:"#/properties/id/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.title !== undefined){
let data1 = data.title;
const _errs4 = errors;
if(errors === _errs4){
if(typeof data1 === "string"){
if(func2(data1) > 100000){
validate46.errors = [{instancePath:instancePath+"/title",schemaPath:"#/properties/title/maxLength",keyword:"maxLength",params:{limit: 100000}}];
return false;
}
else {
if(!pattern0.test(data1)){
validate46.errors = [{instancePath:instancePath+"/title",schemaPath:"#/properties/title/pattern",keyword:"pattern",params:{pattern: "\\S"}}];
return false;
}
}
}
else {
validate46.errors = [{instancePath:instancePath+"/title",schemaPath:"#/properties/title/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.description !== undefined){
let data2 = data.description;
const _errs6 = errors;
if(errors === _errs6){
if(typeof data2 === "string"){
if(func2(data2) > 100000){
validate46.errors = [{instancePath:instancePath+"/description",schemaPath:"#/properties/description/maxLength",keyword:"maxLength",params:{limit: 100000}}];
return false;
}
}
else {
validate46.errors = [{instancePath:instancePath+"/description",schemaPath:"#/properties/description/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs6 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.criteria !== undefined){
let data3 = data.criteria;
const _errs8 = errors;
if(errors === _errs8){
if(Array.isArray(data3)){
if(data3.length > 200){
validate46.errors = [{instancePath:instancePath+"/criteria",schemaPath:"#/properties/criteria/maxItems",keyword:"maxItems",params:{limit: 200}}];
return false;
}
else {
var valid1 = true;
const len0 = data3.length;
for(let i0=0; i0<len0; i0++){
let data4 = data3[i0];
const _errs10 = errors;
const _errs11 = errors;
let valid2 = true;
const _errs12 = errors;
if(typeof data4 !== "string"){
const err0 = {};
if(vErrors === null){
vErrors = [err0];
}
else {
vErrors.push(err0);
}
errors++;
}
var _valid0 = _errs12 === errors;
errors = _errs11;
if(vErrors !== null){
if(_errs11){
vErrors.length = _errs11;
}
else {
vErrors = null;
}
}
let ifClause0;
if(_valid0){
const _errs14 = errors;
if(errors === _errs14){
if(typeof data4 === "string"){
if(func2(data4) > 20000){
validate46.errors = [{instancePath:instancePath+"/criteria/" + i0,schemaPath:"#/properties/criteria/items/then/maxLength",keyword:"maxLength",params:{limit: 20000}}];
return false;
}
else {
if(!pattern0.test(data4)){
validate46.errors = [{instancePath:instancePath+"/criteria/" + i0,schemaPath:"#/properties/criteria/items/then/pattern",keyword:"pattern",params:{pattern: "\\S"}}];
return false;
}
}
}
else {
validate46.errors = [{instancePath:instancePath+"/criteria/" + i0,schemaPath:"#/properties/criteria/items/then/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var _valid0 = _errs14 === errors;
valid2 = _valid0;
ifClause0 = "then";
}
else {
const _errs16 = errors;
if(!(validate27(data4, {instancePath:instancePath+"/criteria/" + i0,parentData:data3,parentDataProperty:i0,rootData}))){
vErrors = vErrors === null ? validate27.errors : vErrors.concat(validate27.errors);
errors = vErrors.length;
}
var _valid0 = _errs16 === errors;
valid2 = _valid0;
ifClause0 = "else";
}
if(!valid2){
const err1 = {instancePath:instancePath+"/criteria/" + i0,schemaPath:"#/properties/criteria/items/if",keyword:"if",params:{failingKeyword: ifClause0}};
if(vErrors === null){
vErrors = [err1];
}
else {
vErrors.push(err1);
}
errors++;
validate46.errors = vErrors;
return false;
}
var valid1 = _errs10 === errors;
if(!valid1){
break;
}
}
}
}
else {
validate46.errors = [{instancePath:instancePath+"/criteria",schemaPath:"#/properties/criteria/type",keyword:"type",params:{type: "array"}}];
return false;
}
}
var valid0 = _errs8 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.dependsOn !== undefined){
let data5 = data.dependsOn;
const _errs17 = errors;
if(errors === _errs17){
if(Array.isArray(data5)){
if(data5.length > 2000){
validate46.errors = [{instancePath:instancePath+"/dependsOn",schemaPath:"#/properties/dependsOn/maxItems",keyword:"maxItems",params:{limit: 2000}}];
return false;
}
else {
var valid3 = true;
const len1 = data5.length;
for(let i1=0; i1<len1; i1++){
let data6 = data5[i1];
const _errs19 = errors;
if(errors === _errs19){
if(typeof data6 === "string"){
if(func2(data6) > 100){
validate46.errors = [{instancePath:instancePath+"/dependsOn/" + i1,schemaPath:"#/properties/dependsOn/items/maxLength",keyword:"maxLength",params:{limit: 100}}];
return false;
}
else {
if(func2(data6) < 1){
validate46.errors = [{instancePath:instancePath+"/dependsOn/" + i1,schemaPath:"#/properties/dependsOn/items/minLength",keyword:"minLength",params:{limit: 1}}];
return false;
}
else {
if(!pattern2.test(data6)){
validate46.errors = [{instancePath:instancePath+"/dependsOn/" + i1,schemaPath:"#/properties/dependsOn/items/pattern",keyword:"pattern",params:{pattern: "^[^\\u0000-\\u001f\\u007f]*$"}}];
return false;
}
}
}
}
else {
validate46.errors = [{instancePath:instancePath+"/dependsOn/" + i1,schemaPath:"#/properties/dependsOn/items/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid3 = _errs19 === errors;
if(!valid3){
break;
}
}
}
}
else {
validate46.errors = [{instancePath:instancePath+"/dependsOn",schemaPath:"#/properties/dependsOn/type",keyword:"type",params:{type: "array"}}];
return false;
}
}
var valid0 = _errs17 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.limits !== undefined){
const _errs21 = errors;
if(!(validate31(data.limits, {instancePath:instancePath+"/limits",parentData:data,parentDataProperty:"limits",rootData}))){
vErrors = vErrors === null ? validate31.errors : vErrors.concat(validate31.errors);
errors = vErrors.length;
}
var valid0 = _errs21 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
}
}
}
else {
validate46.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate46.errors = vErrors;
return errors === 0;
}


function validate45(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(((key0 === "file") || (key0 === "tasks")) || (key0 === "maxParallel"))){
validate45.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.file !== undefined){
let data0 = data.file;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(func2(data0) > 4096){
validate45.errors = [{instancePath:instancePath+"/file",schemaPath:"#/properties/file/maxLength",keyword:"maxLength",params:{limit: 4096}}];
return false;
}
else {
if(func2(data0) < 1){
validate45.errors = [{instancePath:instancePath+"/file",schemaPath:"#/properties/file/minLength",keyword:"minLength",params:{limit: 1}}];
return false;
}
else {
if(!pattern5.test(data0)){
validate45.errors = [{instancePath:instancePath+"/file",schemaPath:"#/properties/file/pattern",keyword:"pattern",params:{pattern: "^[^\\u0000]*$"}}];
return false;
}
}
}
}
else {
validate45.errors = [{instancePath:instancePath+"/file",schemaPath:"#/properties/file/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.tasks !== undefined){
let data1 = data.tasks;
const _errs4 = errors;
if(errors === _errs4){
if(Array.isArray(data1)){
if(data1.length > 2000){
validate45.errors = [{instancePath:instancePath+"/tasks",schemaPath:"#/properties/tasks/maxItems",keyword:"maxItems",params:{limit: 2000}}];
return false;
}
else {
if(data1.length < 1){
validate45.errors = [{instancePath:instancePath+"/tasks",schemaPath:"#/properties/tasks/minItems",keyword:"minItems",params:{limit: 1}}];
return false;
}
else {
var valid1 = true;
const len0 = data1.length;
for(let i0=0; i0<len0; i0++){
const _errs6 = errors;
if(!(validate46(data1[i0], {instancePath:instancePath+"/tasks/" + i0,parentData:data1,parentDataProperty:i0,rootData}))){
vErrors = vErrors === null ? validate46.errors : vErrors.concat(validate46.errors);
errors = vErrors.length;
}
var valid1 = _errs6 === errors;
if(!valid1){
break;
}
}
}
}
}
else {
validate45.errors = [{instancePath:instancePath+"/tasks",schemaPath:"#/properties/tasks/type",keyword:"type",params:{type: "array"}}];
return false;
}
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.maxParallel !== undefined){
let data3 = data.maxParallel;
const _errs7 = errors;
if(!(((typeof data3 == "number") && (!(data3 % 1) && !isNaN(data3))) && (isFinite(data3)))){
validate45.errors = [{instancePath:instancePath+"/maxParallel",schemaPath:"#/properties/maxParallel/type",keyword:"type",params:{type: "integer"}}];
return false;
}
if(errors === _errs7){
if((typeof data3 == "number") && (isFinite(data3))){
if(data3 > 16 || isNaN(data3)){
validate45.errors = [{instancePath:instancePath+"/maxParallel",schemaPath:"#/properties/maxParallel/maximum",keyword:"maximum",params:{comparison: "<=", limit: 16}}];
return false;
}
else {
if(data3 < 1 || isNaN(data3)){
validate45.errors = [{instancePath:instancePath+"/maxParallel",schemaPath:"#/properties/maxParallel/minimum",keyword:"minimum",params:{comparison: ">=", limit: 1}}];
return false;
}
}
}
}
var valid0 = _errs7 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
else {
validate45.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate45.errors = vErrors;
return errors === 0;
}

const schema22 = {"description":"An image, in Pi's own shape.","type":"object","properties":{"type":{"description":"Always `image`.","enum":["image"]},"data":{"description":"Its bytes, in base64.","type":"string","minLength":1,"maxLength":4000000,"pattern":"^[A-Za-z0-9+/]*={0,2}$"},"mimeType":{"description":"Its format.","enum":["image/png","image/jpeg","image/gif","image/webp"]}},"required":["type","data","mimeType"],"additionalProperties":false};
const pattern18 = new RegExp("^[A-Za-z0-9+/]*={0,2}$", "u");

function validate51(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
let missing0;
if((((data.type === undefined) && (missing0 = "type")) || ((data.data === undefined) && (missing0 = "data"))) || ((data.mimeType === undefined) && (missing0 = "mimeType"))){
validate51.errors = [{instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: missing0}}];
return false;
}
else {
const _errs1 = errors;
for(const key0 in data){
if(!(((key0 === "type") || (key0 === "data")) || (key0 === "mimeType"))){
validate51.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.type !== undefined){
const _errs2 = errors;
if(!(data.type === "image")){
validate51.errors = [{instancePath:instancePath+"/type",schemaPath:"#/properties/type/enum",keyword:"enum",params:{allowedValues: schema22.properties.type.enum}}];
return false;
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.data !== undefined){
let data1 = data.data;
const _errs3 = errors;
if(errors === _errs3){
if(typeof data1 === "string"){
if(func2(data1) > 4000000){
validate51.errors = [{instancePath:instancePath+"/data",schemaPath:"#/properties/data/maxLength",keyword:"maxLength",params:{limit: 4000000}}];
return false;
}
else {
if(func2(data1) < 1){
validate51.errors = [{instancePath:instancePath+"/data",schemaPath:"#/properties/data/minLength",keyword:"minLength",params:{limit: 1}}];
return false;
}
else {
if(!pattern18.test(data1)){
validate51.errors = [{instancePath:instancePath+"/data",schemaPath:"#/properties/data/pattern",keyword:"pattern",params:{pattern: "^[A-Za-z0-9+/]*={0,2}$"}}];
return false;
}
}
}
}
else {
validate51.errors = [{instancePath:instancePath+"/data",schemaPath:"#/properties/data/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs3 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.mimeType !== undefined){
let data2 = data.mimeType;
const _errs5 = errors;
if(!((((data2 === "image/png") || (data2 === "image/jpeg")) || (data2 === "image/gif")) || (data2 === "image/webp"))){
validate51.errors = [{instancePath:instancePath+"/mimeType",schemaPath:"#/properties/mimeType/enum",keyword:"enum",params:{allowedValues: schema22.properties.mimeType.enum}}];
return false;
}
var valid0 = _errs5 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
else {
validate51.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate51.errors = vErrors;
return errors === 0;
}


function validate26(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
let missing0;
if((data.objective === undefined) && (missing0 = "objective")){
validate26.errors = [{instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: missing0}}];
return false;
}
else {
const _errs1 = errors;
for(const key0 in data){
if(!(func4.call(schema10.properties, key0))){
validate26.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.objective !== undefined){
let data0 = data.objective;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(func2(data0) > 100000){
validate26.errors = [{instancePath:instancePath+"/objective",schemaPath:"#/properties/objective/maxLength",keyword:"maxLength",params:{limit: 100000}}];
return false;
}
else {
if(!pattern0.test(data0)){
validate26.errors = [{instancePath:instancePath+"/objective",schemaPath:"#/properties/objective/pattern",keyword:"pattern",params:{pattern: "\\S"}}];
return false;
}
}
}
else {
validate26.errors = [{instancePath:instancePath+"/objective",schemaPath:"#/properties/objective/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.criteria !== undefined){
let data1 = data.criteria;
const _errs4 = errors;
if(errors === _errs4){
if(Array.isArray(data1)){
if(data1.length > 200){
validate26.errors = [{instancePath:instancePath+"/criteria",schemaPath:"#/properties/criteria/maxItems",keyword:"maxItems",params:{limit: 200}}];
return false;
}
else {
var valid1 = true;
const len0 = data1.length;
for(let i0=0; i0<len0; i0++){
let data2 = data1[i0];
const _errs6 = errors;
const _errs7 = errors;
let valid2 = true;
const _errs8 = errors;
if(typeof data2 !== "string"){
const err0 = {};
if(vErrors === null){
vErrors = [err0];
}
else {
vErrors.push(err0);
}
errors++;
}
var _valid0 = _errs8 === errors;
errors = _errs7;
if(vErrors !== null){
if(_errs7){
vErrors.length = _errs7;
}
else {
vErrors = null;
}
}
let ifClause0;
if(_valid0){
const _errs10 = errors;
if(errors === _errs10){
if(typeof data2 === "string"){
if(func2(data2) > 20000){
validate26.errors = [{instancePath:instancePath+"/criteria/" + i0,schemaPath:"#/properties/criteria/items/then/maxLength",keyword:"maxLength",params:{limit: 20000}}];
return false;
}
else {
if(!pattern0.test(data2)){
validate26.errors = [{instancePath:instancePath+"/criteria/" + i0,schemaPath:"#/properties/criteria/items/then/pattern",keyword:"pattern",params:{pattern: "\\S"}}];
return false;
}
}
}
else {
validate26.errors = [{instancePath:instancePath+"/criteria/" + i0,schemaPath:"#/properties/criteria/items/then/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var _valid0 = _errs10 === errors;
valid2 = _valid0;
ifClause0 = "then";
}
else {
const _errs12 = errors;
if(!(validate27(data2, {instancePath:instancePath+"/criteria/" + i0,parentData:data1,parentDataProperty:i0,rootData}))){
vErrors = vErrors === null ? validate27.errors : vErrors.concat(validate27.errors);
errors = vErrors.length;
}
var _valid0 = _errs12 === errors;
valid2 = _valid0;
ifClause0 = "else";
}
if(!valid2){
const err1 = {instancePath:instancePath+"/criteria/" + i0,schemaPath:"#/properties/criteria/items/if",keyword:"if",params:{failingKeyword: ifClause0}};
if(vErrors === null){
vErrors = [err1];
}
else {
vErrors.push(err1);
}
errors++;
validate26.errors = vErrors;
return false;
}
var valid1 = _errs6 === errors;
if(!valid1){
break;
}
}
}
}
else {
validate26.errors = [{instancePath:instancePath+"/criteria",schemaPath:"#/properties/criteria/type",keyword:"type",params:{type: "array"}}];
return false;
}
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.protect !== undefined){
let data3 = data.protect;
const _errs13 = errors;
if(errors === _errs13){
if(Array.isArray(data3)){
if(data3.length > 200){
validate26.errors = [{instancePath:instancePath+"/protect",schemaPath:"#/properties/protect/maxItems",keyword:"maxItems",params:{limit: 200}}];
return false;
}
else {
var valid3 = true;
const len1 = data3.length;
for(let i1=0; i1<len1; i1++){
let data4 = data3[i1];
const _errs15 = errors;
if(errors === _errs15){
if(typeof data4 === "string"){
if(func2(data4) > 1000){
validate26.errors = [{instancePath:instancePath+"/protect/" + i1,schemaPath:"#/properties/protect/items/maxLength",keyword:"maxLength",params:{limit: 1000}}];
return false;
}
else {
if(func2(data4) < 1){
validate26.errors = [{instancePath:instancePath+"/protect/" + i1,schemaPath:"#/properties/protect/items/minLength",keyword:"minLength",params:{limit: 1}}];
return false;
}
else {
if(!pattern5.test(data4)){
validate26.errors = [{instancePath:instancePath+"/protect/" + i1,schemaPath:"#/properties/protect/items/pattern",keyword:"pattern",params:{pattern: "^[^\\u0000]*$"}}];
return false;
}
}
}
}
else {
validate26.errors = [{instancePath:instancePath+"/protect/" + i1,schemaPath:"#/properties/protect/items/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid3 = _errs15 === errors;
if(!valid3){
break;
}
}
}
}
else {
validate26.errors = [{instancePath:instancePath+"/protect",schemaPath:"#/properties/protect/type",keyword:"type",params:{type: "array"}}];
return false;
}
}
var valid0 = _errs13 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.mode !== undefined){
const _errs17 = errors;
if(!(validate29(data.mode, {instancePath:instancePath+"/mode",parentData:data,parentDataProperty:"mode",rootData}))){
vErrors = vErrors === null ? validate29.errors : vErrors.concat(validate29.errors);
errors = vErrors.length;
}
var valid0 = _errs17 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.limits !== undefined){
const _errs19 = errors;
if(!(validate31(data.limits, {instancePath:instancePath+"/limits",parentData:data,parentDataProperty:"limits",rootData}))){
vErrors = vErrors === null ? validate31.errors : vErrors.concat(validate31.errors);
errors = vErrors.length;
}
var valid0 = _errs19 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.evaluator !== undefined){
let data7 = data.evaluator;
const _errs21 = errors;
const _errs22 = errors;
let valid6 = true;
const _errs23 = errors;
if(!(data7 && typeof data7 == "object" && !Array.isArray(data7))){
const err2 = {};
if(vErrors === null){
vErrors = [err2];
}
else {
vErrors.push(err2);
}
errors++;
}
var _valid1 = _errs23 === errors;
errors = _errs22;
if(vErrors !== null){
if(_errs22){
vErrors.length = _errs22;
}
else {
vErrors = null;
}
}
let ifClause1;
if(_valid1){
const _errs25 = errors;
if(!(validate33(data7, {instancePath:instancePath+"/evaluator",parentData:data,parentDataProperty:"evaluator",rootData}))){
vErrors = vErrors === null ? validate33.errors : vErrors.concat(validate33.errors);
errors = vErrors.length;
}
var _valid1 = _errs25 === errors;
valid6 = _valid1;
ifClause1 = "then";
}
else {
const _errs26 = errors;
if(false !== data7){
validate26.errors = [{instancePath:instancePath+"/evaluator",schemaPath:"#/properties/evaluator/else/const",keyword:"const",params:{allowedValue: false}}];
return false;
}
var _valid1 = _errs26 === errors;
valid6 = _valid1;
ifClause1 = "else";
}
if(!valid6){
const err3 = {instancePath:instancePath+"/evaluator",schemaPath:"#/properties/evaluator/if",keyword:"if",params:{failingKeyword: ifClause1}};
if(vErrors === null){
vErrors = [err3];
}
else {
vErrors.push(err3);
}
errors++;
validate26.errors = vErrors;
return false;
}
var valid0 = _errs21 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.worker !== undefined){
const _errs27 = errors;
if(!(validate35(data.worker, {instancePath:instancePath+"/worker",parentData:data,parentDataProperty:"worker",rootData}))){
vErrors = vErrors === null ? validate35.errors : vErrors.concat(validate35.errors);
errors = vErrors.length;
}
var valid0 = _errs27 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.worktree !== undefined){
let data9 = data.worktree;
const _errs29 = errors;
const _errs30 = errors;
let valid8 = true;
const _errs31 = errors;
if(!(data9 && typeof data9 == "object" && !Array.isArray(data9))){
const err4 = {};
if(vErrors === null){
vErrors = [err4];
}
else {
vErrors.push(err4);
}
errors++;
}
var _valid2 = _errs31 === errors;
errors = _errs30;
if(vErrors !== null){
if(_errs30){
vErrors.length = _errs30;
}
else {
vErrors = null;
}
}
let ifClause2;
if(_valid2){
const _errs33 = errors;
if(!(validate39(data9, {instancePath:instancePath+"/worktree",parentData:data,parentDataProperty:"worktree",rootData}))){
vErrors = vErrors === null ? validate39.errors : vErrors.concat(validate39.errors);
errors = vErrors.length;
}
var _valid2 = _errs33 === errors;
valid8 = _valid2;
ifClause2 = "then";
}
else {
const _errs34 = errors;
if(typeof data9 !== "boolean"){
validate26.errors = [{instancePath:instancePath+"/worktree",schemaPath:"#/properties/worktree/else/type",keyword:"type",params:{type: "boolean"}}];
return false;
}
var _valid2 = _errs34 === errors;
valid8 = _valid2;
ifClause2 = "else";
}
if(!valid8){
const err5 = {instancePath:instancePath+"/worktree",schemaPath:"#/properties/worktree/if",keyword:"if",params:{failingKeyword: ifClause2}};
if(vErrors === null){
vErrors = [err5];
}
else {
vErrors.push(err5);
}
errors++;
validate26.errors = vErrors;
return false;
}
var valid0 = _errs29 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.pipeline !== undefined){
const _errs36 = errors;
if(!(validate41(data.pipeline, {instancePath:instancePath+"/pipeline",parentData:data,parentDataProperty:"pipeline",rootData}))){
vErrors = vErrors === null ? validate41.errors : vErrors.concat(validate41.errors);
errors = vErrors.length;
}
var valid0 = _errs36 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.backlog !== undefined){
const _errs38 = errors;
if(!(validate45(data.backlog, {instancePath:instancePath+"/backlog",parentData:data,parentDataProperty:"backlog",rootData}))){
vErrors = vErrors === null ? validate45.errors : vErrors.concat(validate45.errors);
errors = vErrors.length;
}
var valid0 = _errs38 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.id !== undefined){
let data12 = data.id;
const _errs40 = errors;
if(errors === _errs40){
if(typeof data12 === "string"){
if(func2(data12) > 100){
validate26.errors = [{instancePath:instancePath+"/id",schemaPath:"#/properties/id/maxLength",keyword:"maxLength",params:{limit: 100}}];
return false;
}
else {
if(func2(data12) < 1){
validate26.errors = [{instancePath:instancePath+"/id",schemaPath:"#/properties/id/minLength",keyword:"minLength",params:{limit: 1}}];
return false;
}
else {
if(!pattern2.test(data12)){
validate26.errors = [{instancePath:instancePath+"/id",schemaPath:"#/properties/id/pattern",keyword:"pattern",params:{pattern: "^[^\\u0000-\\u001f\\u007f]*$"}}];
return false;
}
}
}
}
else {
validate26.errors = [{instancePath:instancePath+"/id",schemaPath:"#/properties/id/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs40 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.start !== undefined){
const _errs42 = errors;
if(typeof data.start !== "boolean"){
validate26.errors = [{instancePath:instancePath+"/start",schemaPath:"#/properties/start/type",keyword:"type",params:{type: "boolean"}}];
return false;
}
var valid0 = _errs42 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.replace !== undefined){
const _errs44 = errors;
if(typeof data.replace !== "boolean"){
validate26.errors = [{instancePath:instancePath+"/replace",schemaPath:"#/properties/replace/type",keyword:"type",params:{type: "boolean"}}];
return false;
}
var valid0 = _errs44 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.allowTestChanges !== undefined){
const _errs46 = errors;
if(typeof data.allowTestChanges !== "boolean"){
validate26.errors = [{instancePath:instancePath+"/allowTestChanges",schemaPath:"#/properties/allowTestChanges/type",keyword:"type",params:{type: "boolean"}}];
return false;
}
var valid0 = _errs46 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.commitMessage !== undefined){
let data16 = data.commitMessage;
const _errs48 = errors;
if(errors === _errs48){
if(typeof data16 === "string"){
if(func2(data16) > 2000){
validate26.errors = [{instancePath:instancePath+"/commitMessage",schemaPath:"#/properties/commitMessage/maxLength",keyword:"maxLength",params:{limit: 2000}}];
return false;
}
else {
if(!pattern4.test(data16)){
validate26.errors = [{instancePath:instancePath+"/commitMessage",schemaPath:"#/properties/commitMessage/pattern",keyword:"pattern",params:{pattern: "^\\s*[^\\s\\u0000][^\\u0000]*$"}}];
return false;
}
}
}
else {
validate26.errors = [{instancePath:instancePath+"/commitMessage",schemaPath:"#/properties/commitMessage/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs48 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.onStop !== undefined){
let data17 = data.onStop;
const _errs50 = errors;
if(errors === _errs50){
if(typeof data17 === "string"){
if(func2(data17) > 20000){
validate26.errors = [{instancePath:instancePath+"/onStop",schemaPath:"#/properties/onStop/maxLength",keyword:"maxLength",params:{limit: 20000}}];
return false;
}
else {
if(!pattern4.test(data17)){
validate26.errors = [{instancePath:instancePath+"/onStop",schemaPath:"#/properties/onStop/pattern",keyword:"pattern",params:{pattern: "^\\s*[^\\s\\u0000][^\\u0000]*$"}}];
return false;
}
}
}
else {
validate26.errors = [{instancePath:instancePath+"/onStop",schemaPath:"#/properties/onStop/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs50 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.images !== undefined){
let data18 = data.images;
const _errs52 = errors;
if(errors === _errs52){
if(Array.isArray(data18)){
if(data18.length > 20){
validate26.errors = [{instancePath:instancePath+"/images",schemaPath:"#/properties/images/maxItems",keyword:"maxItems",params:{limit: 20}}];
return false;
}
else {
var valid11 = true;
const len2 = data18.length;
for(let i2=0; i2<len2; i2++){
const _errs54 = errors;
if(!(validate51(data18[i2], {instancePath:instancePath+"/images/" + i2,parentData:data18,parentDataProperty:i2,rootData}))){
vErrors = vErrors === null ? validate51.errors : vErrors.concat(validate51.errors);
errors = vErrors.length;
}
var valid11 = _errs54 === errors;
if(!valid11){
break;
}
}
}
}
else {
validate26.errors = [{instancePath:instancePath+"/images",schemaPath:"#/properties/images/type",keyword:"type",params:{type: "array"}}];
return false;
}
}
var valid0 = _errs52 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
}
}
}
}
}
}
}
}
}
}
}
}
}
}
else {
validate26.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate26.errors = vErrors;
return errors === 0;
}

exports["goal/get"] = validate53;
const schema23 = {"description":"Params of a method that only names the goal.","type":"object","properties":{"goalId":{"description":"Refuse with `stale` unless this is the current goal.","type":"string","maxLength":100}},"additionalProperties":false};

function validate53(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(key0 === "goalId")){
validate53.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.goalId !== undefined){
let data0 = data.goalId;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(func2(data0) > 100){
validate53.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/maxLength",keyword:"maxLength",params:{limit: 100}}];
return false;
}
}
else {
validate53.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
}
}
}
else {
validate53.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate53.errors = vErrors;
return errors === 0;
}

exports["goal/update"] = validate54;
const schema24 = {"description":"Params of goal/update. `limits` merges by key; other fields replace.","type":"object","properties":{"objective":{"description":"What to achieve.","type":"string","maxLength":100000,"pattern":"\\S"},"criteria":{"description":"What must be true at the end. A string is a criterion with no check.","type":"array","items":{"if":{"type":"string"},"then":{"type":"string","maxLength":20000,"pattern":"\\S"},"else":{"$ref":"#/definitions/CriterionSpec"}},"maxItems":200},"protect":{"description":"Globs, relative to the workspace, of files that the work must leave as they are.","type":"array","items":{"type":"string","minLength":1,"maxLength":1000,"pattern":"^[^\\u0000]*$"},"maxItems":200},"limits":{"description":"Merged by key.","allOf":[{"$ref":"#/definitions/LimitsSpec"}]},"evaluator":{"description":"The evaluator's options, or false for none.","if":{"type":"object"},"then":{"$ref":"#/definitions/EvaluatorSpec"},"else":{"const":false}},"worker":{"description":"How workers run.","allOf":[{"$ref":"#/definitions/WorkerSpec"}]},"worktree":{"description":"Work in a git worktree of the goal's own. Needs a mode with workers. Default: on for a pipeline in a git repository.","if":{"type":"object"},"then":{"$ref":"#/definitions/WorktreeSpec"},"else":{"type":"boolean"}},"pipeline":{"description":"For the pipeline mode.","allOf":[{"$ref":"#/definitions/PipelineSpec"}]},"backlog":{"description":"For the backlog mode.","allOf":[{"$ref":"#/definitions/BacklogSpec"}]},"goalId":{"description":"Refuse with `stale` unless this is the current goal.","type":"string","maxLength":100},"ifRevision":{"description":"Refuse with `stale` unless this is the current revision.","type":"integer"},"allowTestChanges":{"description":"Whether the checks may pass because tests changed. Default: the evaluator decides from the user's words.","type":"boolean"},"commitMessage":{"description":"The message of the goal's commits. `{{title}}` and `{{id}}` are filled in.","type":"string","maxLength":2000,"pattern":"^\\s*[^\\s\\u0000][^\\u0000]*$"},"onStop":{"description":"A shell command that runs whenever the goal stops by itself, with `{goal}` as JSON on its input.","type":"string","maxLength":20000,"pattern":"^\\s*[^\\s\\u0000][^\\u0000]*$"}},"additionalProperties":false};

function validate54(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(func4.call(schema24.properties, key0))){
validate54.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.objective !== undefined){
let data0 = data.objective;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(func2(data0) > 100000){
validate54.errors = [{instancePath:instancePath+"/objective",schemaPath:"#/properties/objective/maxLength",keyword:"maxLength",params:{limit: 100000}}];
return false;
}
else {
if(!pattern0.test(data0)){
validate54.errors = [{instancePath:instancePath+"/objective",schemaPath:"#/properties/objective/pattern",keyword:"pattern",params:{pattern: "\\S"}}];
return false;
}
}
}
else {
validate54.errors = [{instancePath:instancePath+"/objective",schemaPath:"#/properties/objective/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.criteria !== undefined){
let data1 = data.criteria;
const _errs4 = errors;
if(errors === _errs4){
if(Array.isArray(data1)){
if(data1.length > 200){
validate54.errors = [{instancePath:instancePath+"/criteria",schemaPath:"#/properties/criteria/maxItems",keyword:"maxItems",params:{limit: 200}}];
return false;
}
else {
var valid1 = true;
const len0 = data1.length;
for(let i0=0; i0<len0; i0++){
let data2 = data1[i0];
const _errs6 = errors;
const _errs7 = errors;
let valid2 = true;
const _errs8 = errors;
if(typeof data2 !== "string"){
const err0 = {};
if(vErrors === null){
vErrors = [err0];
}
else {
vErrors.push(err0);
}
errors++;
}
var _valid0 = _errs8 === errors;
errors = _errs7;
if(vErrors !== null){
if(_errs7){
vErrors.length = _errs7;
}
else {
vErrors = null;
}
}
let ifClause0;
if(_valid0){
const _errs10 = errors;
if(errors === _errs10){
if(typeof data2 === "string"){
if(func2(data2) > 20000){
validate54.errors = [{instancePath:instancePath+"/criteria/" + i0,schemaPath:"#/properties/criteria/items/then/maxLength",keyword:"maxLength",params:{limit: 20000}}];
return false;
}
else {
if(!pattern0.test(data2)){
validate54.errors = [{instancePath:instancePath+"/criteria/" + i0,schemaPath:"#/properties/criteria/items/then/pattern",keyword:"pattern",params:{pattern: "\\S"}}];
return false;
}
}
}
else {
validate54.errors = [{instancePath:instancePath+"/criteria/" + i0,schemaPath:"#/properties/criteria/items/then/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var _valid0 = _errs10 === errors;
valid2 = _valid0;
ifClause0 = "then";
}
else {
const _errs12 = errors;
if(!(validate27(data2, {instancePath:instancePath+"/criteria/" + i0,parentData:data1,parentDataProperty:i0,rootData}))){
vErrors = vErrors === null ? validate27.errors : vErrors.concat(validate27.errors);
errors = vErrors.length;
}
var _valid0 = _errs12 === errors;
valid2 = _valid0;
ifClause0 = "else";
}
if(!valid2){
const err1 = {instancePath:instancePath+"/criteria/" + i0,schemaPath:"#/properties/criteria/items/if",keyword:"if",params:{failingKeyword: ifClause0}};
if(vErrors === null){
vErrors = [err1];
}
else {
vErrors.push(err1);
}
errors++;
validate54.errors = vErrors;
return false;
}
var valid1 = _errs6 === errors;
if(!valid1){
break;
}
}
}
}
else {
validate54.errors = [{instancePath:instancePath+"/criteria",schemaPath:"#/properties/criteria/type",keyword:"type",params:{type: "array"}}];
return false;
}
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.protect !== undefined){
let data3 = data.protect;
const _errs13 = errors;
if(errors === _errs13){
if(Array.isArray(data3)){
if(data3.length > 200){
validate54.errors = [{instancePath:instancePath+"/protect",schemaPath:"#/properties/protect/maxItems",keyword:"maxItems",params:{limit: 200}}];
return false;
}
else {
var valid3 = true;
const len1 = data3.length;
for(let i1=0; i1<len1; i1++){
let data4 = data3[i1];
const _errs15 = errors;
if(errors === _errs15){
if(typeof data4 === "string"){
if(func2(data4) > 1000){
validate54.errors = [{instancePath:instancePath+"/protect/" + i1,schemaPath:"#/properties/protect/items/maxLength",keyword:"maxLength",params:{limit: 1000}}];
return false;
}
else {
if(func2(data4) < 1){
validate54.errors = [{instancePath:instancePath+"/protect/" + i1,schemaPath:"#/properties/protect/items/minLength",keyword:"minLength",params:{limit: 1}}];
return false;
}
else {
if(!pattern5.test(data4)){
validate54.errors = [{instancePath:instancePath+"/protect/" + i1,schemaPath:"#/properties/protect/items/pattern",keyword:"pattern",params:{pattern: "^[^\\u0000]*$"}}];
return false;
}
}
}
}
else {
validate54.errors = [{instancePath:instancePath+"/protect/" + i1,schemaPath:"#/properties/protect/items/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid3 = _errs15 === errors;
if(!valid3){
break;
}
}
}
}
else {
validate54.errors = [{instancePath:instancePath+"/protect",schemaPath:"#/properties/protect/type",keyword:"type",params:{type: "array"}}];
return false;
}
}
var valid0 = _errs13 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.limits !== undefined){
const _errs17 = errors;
if(!(validate31(data.limits, {instancePath:instancePath+"/limits",parentData:data,parentDataProperty:"limits",rootData}))){
vErrors = vErrors === null ? validate31.errors : vErrors.concat(validate31.errors);
errors = vErrors.length;
}
var valid0 = _errs17 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.evaluator !== undefined){
let data6 = data.evaluator;
const _errs19 = errors;
const _errs20 = errors;
let valid5 = true;
const _errs21 = errors;
if(!(data6 && typeof data6 == "object" && !Array.isArray(data6))){
const err2 = {};
if(vErrors === null){
vErrors = [err2];
}
else {
vErrors.push(err2);
}
errors++;
}
var _valid1 = _errs21 === errors;
errors = _errs20;
if(vErrors !== null){
if(_errs20){
vErrors.length = _errs20;
}
else {
vErrors = null;
}
}
let ifClause1;
if(_valid1){
const _errs23 = errors;
if(!(validate33(data6, {instancePath:instancePath+"/evaluator",parentData:data,parentDataProperty:"evaluator",rootData}))){
vErrors = vErrors === null ? validate33.errors : vErrors.concat(validate33.errors);
errors = vErrors.length;
}
var _valid1 = _errs23 === errors;
valid5 = _valid1;
ifClause1 = "then";
}
else {
const _errs24 = errors;
if(false !== data6){
validate54.errors = [{instancePath:instancePath+"/evaluator",schemaPath:"#/properties/evaluator/else/const",keyword:"const",params:{allowedValue: false}}];
return false;
}
var _valid1 = _errs24 === errors;
valid5 = _valid1;
ifClause1 = "else";
}
if(!valid5){
const err3 = {instancePath:instancePath+"/evaluator",schemaPath:"#/properties/evaluator/if",keyword:"if",params:{failingKeyword: ifClause1}};
if(vErrors === null){
vErrors = [err3];
}
else {
vErrors.push(err3);
}
errors++;
validate54.errors = vErrors;
return false;
}
var valid0 = _errs19 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.worker !== undefined){
const _errs25 = errors;
if(!(validate35(data.worker, {instancePath:instancePath+"/worker",parentData:data,parentDataProperty:"worker",rootData}))){
vErrors = vErrors === null ? validate35.errors : vErrors.concat(validate35.errors);
errors = vErrors.length;
}
var valid0 = _errs25 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.worktree !== undefined){
let data8 = data.worktree;
const _errs27 = errors;
const _errs28 = errors;
let valid7 = true;
const _errs29 = errors;
if(!(data8 && typeof data8 == "object" && !Array.isArray(data8))){
const err4 = {};
if(vErrors === null){
vErrors = [err4];
}
else {
vErrors.push(err4);
}
errors++;
}
var _valid2 = _errs29 === errors;
errors = _errs28;
if(vErrors !== null){
if(_errs28){
vErrors.length = _errs28;
}
else {
vErrors = null;
}
}
let ifClause2;
if(_valid2){
const _errs31 = errors;
if(!(validate39(data8, {instancePath:instancePath+"/worktree",parentData:data,parentDataProperty:"worktree",rootData}))){
vErrors = vErrors === null ? validate39.errors : vErrors.concat(validate39.errors);
errors = vErrors.length;
}
var _valid2 = _errs31 === errors;
valid7 = _valid2;
ifClause2 = "then";
}
else {
const _errs32 = errors;
if(typeof data8 !== "boolean"){
validate54.errors = [{instancePath:instancePath+"/worktree",schemaPath:"#/properties/worktree/else/type",keyword:"type",params:{type: "boolean"}}];
return false;
}
var _valid2 = _errs32 === errors;
valid7 = _valid2;
ifClause2 = "else";
}
if(!valid7){
const err5 = {instancePath:instancePath+"/worktree",schemaPath:"#/properties/worktree/if",keyword:"if",params:{failingKeyword: ifClause2}};
if(vErrors === null){
vErrors = [err5];
}
else {
vErrors.push(err5);
}
errors++;
validate54.errors = vErrors;
return false;
}
var valid0 = _errs27 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.pipeline !== undefined){
const _errs34 = errors;
if(!(validate41(data.pipeline, {instancePath:instancePath+"/pipeline",parentData:data,parentDataProperty:"pipeline",rootData}))){
vErrors = vErrors === null ? validate41.errors : vErrors.concat(validate41.errors);
errors = vErrors.length;
}
var valid0 = _errs34 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.backlog !== undefined){
const _errs36 = errors;
if(!(validate45(data.backlog, {instancePath:instancePath+"/backlog",parentData:data,parentDataProperty:"backlog",rootData}))){
vErrors = vErrors === null ? validate45.errors : vErrors.concat(validate45.errors);
errors = vErrors.length;
}
var valid0 = _errs36 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.goalId !== undefined){
let data11 = data.goalId;
const _errs38 = errors;
if(errors === _errs38){
if(typeof data11 === "string"){
if(func2(data11) > 100){
validate54.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/maxLength",keyword:"maxLength",params:{limit: 100}}];
return false;
}
}
else {
validate54.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs38 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.ifRevision !== undefined){
let data12 = data.ifRevision;
const _errs40 = errors;
if(!(((typeof data12 == "number") && (!(data12 % 1) && !isNaN(data12))) && (isFinite(data12)))){
validate54.errors = [{instancePath:instancePath+"/ifRevision",schemaPath:"#/properties/ifRevision/type",keyword:"type",params:{type: "integer"}}];
return false;
}
var valid0 = _errs40 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.allowTestChanges !== undefined){
const _errs42 = errors;
if(typeof data.allowTestChanges !== "boolean"){
validate54.errors = [{instancePath:instancePath+"/allowTestChanges",schemaPath:"#/properties/allowTestChanges/type",keyword:"type",params:{type: "boolean"}}];
return false;
}
var valid0 = _errs42 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.commitMessage !== undefined){
let data14 = data.commitMessage;
const _errs44 = errors;
if(errors === _errs44){
if(typeof data14 === "string"){
if(func2(data14) > 2000){
validate54.errors = [{instancePath:instancePath+"/commitMessage",schemaPath:"#/properties/commitMessage/maxLength",keyword:"maxLength",params:{limit: 2000}}];
return false;
}
else {
if(!pattern4.test(data14)){
validate54.errors = [{instancePath:instancePath+"/commitMessage",schemaPath:"#/properties/commitMessage/pattern",keyword:"pattern",params:{pattern: "^\\s*[^\\s\\u0000][^\\u0000]*$"}}];
return false;
}
}
}
else {
validate54.errors = [{instancePath:instancePath+"/commitMessage",schemaPath:"#/properties/commitMessage/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs44 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.onStop !== undefined){
let data15 = data.onStop;
const _errs46 = errors;
if(errors === _errs46){
if(typeof data15 === "string"){
if(func2(data15) > 20000){
validate54.errors = [{instancePath:instancePath+"/onStop",schemaPath:"#/properties/onStop/maxLength",keyword:"maxLength",params:{limit: 20000}}];
return false;
}
else {
if(!pattern4.test(data15)){
validate54.errors = [{instancePath:instancePath+"/onStop",schemaPath:"#/properties/onStop/pattern",keyword:"pattern",params:{pattern: "^\\s*[^\\s\\u0000][^\\u0000]*$"}}];
return false;
}
}
}
else {
validate54.errors = [{instancePath:instancePath+"/onStop",schemaPath:"#/properties/onStop/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs46 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
}
}
}
}
}
}
}
}
}
}
else {
validate54.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate54.errors = vErrors;
return errors === 0;
}

exports["goal/pause"] = validate53;

function validate53(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(key0 === "goalId")){
validate53.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.goalId !== undefined){
let data0 = data.goalId;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(func2(data0) > 100){
validate53.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/maxLength",keyword:"maxLength",params:{limit: 100}}];
return false;
}
}
else {
validate53.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
}
}
}
else {
validate53.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate53.errors = vErrors;
return errors === 0;
}

exports["goal/resume"] = validate62;
const schema25 = {"description":"Params of goal/resume.","type":"object","properties":{"goalId":{"description":"Refuse with `stale` unless this is the current goal.","type":"string","maxLength":100},"limits":{"description":"An update.","allOf":[{"$ref":"#/definitions/LimitsSpec"}]},"message":{"description":"Text for whoever works on the goal.","type":"string","maxLength":100000,"pattern":"\\S"},"allowSignal":{"description":"Let the integrity signal of the last verdict pass.","type":"boolean"}},"additionalProperties":false};

function validate62(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!((((key0 === "goalId") || (key0 === "limits")) || (key0 === "message")) || (key0 === "allowSignal"))){
validate62.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.goalId !== undefined){
let data0 = data.goalId;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(func2(data0) > 100){
validate62.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/maxLength",keyword:"maxLength",params:{limit: 100}}];
return false;
}
}
else {
validate62.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.limits !== undefined){
const _errs4 = errors;
if(!(validate31(data.limits, {instancePath:instancePath+"/limits",parentData:data,parentDataProperty:"limits",rootData}))){
vErrors = vErrors === null ? validate31.errors : vErrors.concat(validate31.errors);
errors = vErrors.length;
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.message !== undefined){
let data2 = data.message;
const _errs6 = errors;
if(errors === _errs6){
if(typeof data2 === "string"){
if(func2(data2) > 100000){
validate62.errors = [{instancePath:instancePath+"/message",schemaPath:"#/properties/message/maxLength",keyword:"maxLength",params:{limit: 100000}}];
return false;
}
else {
if(!pattern0.test(data2)){
validate62.errors = [{instancePath:instancePath+"/message",schemaPath:"#/properties/message/pattern",keyword:"pattern",params:{pattern: "\\S"}}];
return false;
}
}
}
else {
validate62.errors = [{instancePath:instancePath+"/message",schemaPath:"#/properties/message/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs6 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.allowSignal !== undefined){
const _errs8 = errors;
if(typeof data.allowSignal !== "boolean"){
validate62.errors = [{instancePath:instancePath+"/allowSignal",schemaPath:"#/properties/allowSignal/type",keyword:"type",params:{type: "boolean"}}];
return false;
}
var valid0 = _errs8 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
else {
validate62.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate62.errors = vErrors;
return errors === 0;
}

exports["goal/steer"] = validate64;
const schema26 = {"description":"Params of goal/steer.","type":"object","properties":{"goalId":{"description":"Refuse with `stale` unless this is the current goal.","type":"string","maxLength":100},"message":{"description":"Text for whoever works on the goal.","type":"string","maxLength":100000,"pattern":"\\S"},"images":{"description":"Shown to whoever works on the goal. A goal holds up to 20, of 16,000,000 base64 characters in all.","type":"array","items":{"$ref":"#/definitions/Image"},"maxItems":20}},"required":["message"],"additionalProperties":false};

function validate64(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
let missing0;
if((data.message === undefined) && (missing0 = "message")){
validate64.errors = [{instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: missing0}}];
return false;
}
else {
const _errs1 = errors;
for(const key0 in data){
if(!(((key0 === "goalId") || (key0 === "message")) || (key0 === "images"))){
validate64.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.goalId !== undefined){
let data0 = data.goalId;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(func2(data0) > 100){
validate64.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/maxLength",keyword:"maxLength",params:{limit: 100}}];
return false;
}
}
else {
validate64.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.message !== undefined){
let data1 = data.message;
const _errs4 = errors;
if(errors === _errs4){
if(typeof data1 === "string"){
if(func2(data1) > 100000){
validate64.errors = [{instancePath:instancePath+"/message",schemaPath:"#/properties/message/maxLength",keyword:"maxLength",params:{limit: 100000}}];
return false;
}
else {
if(!pattern0.test(data1)){
validate64.errors = [{instancePath:instancePath+"/message",schemaPath:"#/properties/message/pattern",keyword:"pattern",params:{pattern: "\\S"}}];
return false;
}
}
}
else {
validate64.errors = [{instancePath:instancePath+"/message",schemaPath:"#/properties/message/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.images !== undefined){
let data2 = data.images;
const _errs6 = errors;
if(errors === _errs6){
if(Array.isArray(data2)){
if(data2.length > 20){
validate64.errors = [{instancePath:instancePath+"/images",schemaPath:"#/properties/images/maxItems",keyword:"maxItems",params:{limit: 20}}];
return false;
}
else {
var valid1 = true;
const len0 = data2.length;
for(let i0=0; i0<len0; i0++){
const _errs8 = errors;
if(!(validate51(data2[i0], {instancePath:instancePath+"/images/" + i0,parentData:data2,parentDataProperty:i0,rootData}))){
vErrors = vErrors === null ? validate51.errors : vErrors.concat(validate51.errors);
errors = vErrors.length;
}
var valid1 = _errs8 === errors;
if(!valid1){
break;
}
}
}
}
else {
validate64.errors = [{instancePath:instancePath+"/images",schemaPath:"#/properties/images/type",keyword:"type",params:{type: "array"}}];
return false;
}
}
var valid0 = _errs6 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
else {
validate64.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate64.errors = vErrors;
return errors === 0;
}

exports["goal/complete"] = validate53;

function validate53(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(key0 === "goalId")){
validate53.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.goalId !== undefined){
let data0 = data.goalId;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(func2(data0) > 100){
validate53.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/maxLength",keyword:"maxLength",params:{limit: 100}}];
return false;
}
}
else {
validate53.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
}
}
}
else {
validate53.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate53.errors = vErrors;
return errors === 0;
}

exports["goal/clear"] = validate53;

function validate53(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(key0 === "goalId")){
validate53.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.goalId !== undefined){
let data0 = data.goalId;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(func2(data0) > 100){
validate53.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/maxLength",keyword:"maxLength",params:{limit: 100}}];
return false;
}
}
else {
validate53.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
}
}
}
else {
validate53.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate53.errors = vErrors;
return errors === 0;
}

exports["goal/wait"] = validate66;
const schema27 = {"description":"Params of goal/wait.","type":"object","properties":{"goalId":{"description":"Refuse with `stale` unless this is the current goal.","type":"string","maxLength":100},"timeoutMs":{"description":"Answer after this long at the latest.","type":"number","minimum":0}},"additionalProperties":false};

function validate66(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!((key0 === "goalId") || (key0 === "timeoutMs"))){
validate66.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.goalId !== undefined){
let data0 = data.goalId;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(func2(data0) > 100){
validate66.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/maxLength",keyword:"maxLength",params:{limit: 100}}];
return false;
}
}
else {
validate66.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.timeoutMs !== undefined){
let data1 = data.timeoutMs;
const _errs4 = errors;
if(errors === _errs4){
if((typeof data1 == "number") && (isFinite(data1))){
if(data1 < 0 || isNaN(data1)){
validate66.errors = [{instancePath:instancePath+"/timeoutMs",schemaPath:"#/properties/timeoutMs/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0}}];
return false;
}
}
else {
validate66.errors = [{instancePath:instancePath+"/timeoutMs",schemaPath:"#/properties/timeoutMs/type",keyword:"type",params:{type: "number"}}];
return false;
}
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
}
}
}
else {
validate66.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate66.errors = vErrors;
return errors === 0;
}

exports["goal/events"] = validate67;
const schema28 = {"description":"Params of goal/events.","type":"object","properties":{"after":{"description":"Give notifications with a higher seq than this.","type":"integer","minimum":0},"limit":{"description":"The most to give.","type":"integer","minimum":1,"default":500}},"required":["after"],"additionalProperties":false};

function validate67(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
let missing0;
if((data.after === undefined) && (missing0 = "after")){
validate67.errors = [{instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: missing0}}];
return false;
}
else {
const _errs1 = errors;
for(const key0 in data){
if(!((key0 === "after") || (key0 === "limit"))){
validate67.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.after !== undefined){
let data0 = data.after;
const _errs2 = errors;
if(!(((typeof data0 == "number") && (!(data0 % 1) && !isNaN(data0))) && (isFinite(data0)))){
validate67.errors = [{instancePath:instancePath+"/after",schemaPath:"#/properties/after/type",keyword:"type",params:{type: "integer"}}];
return false;
}
if(errors === _errs2){
if((typeof data0 == "number") && (isFinite(data0))){
if(data0 < 0 || isNaN(data0)){
validate67.errors = [{instancePath:instancePath+"/after",schemaPath:"#/properties/after/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0}}];
return false;
}
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.limit !== undefined){
let data1 = data.limit;
const _errs4 = errors;
if(!(((typeof data1 == "number") && (!(data1 % 1) && !isNaN(data1))) && (isFinite(data1)))){
validate67.errors = [{instancePath:instancePath+"/limit",schemaPath:"#/properties/limit/type",keyword:"type",params:{type: "integer"}}];
return false;
}
if(errors === _errs4){
if((typeof data1 == "number") && (isFinite(data1))){
if(data1 < 1 || isNaN(data1)){
validate67.errors = [{instancePath:instancePath+"/limit",schemaPath:"#/properties/limit/minimum",keyword:"minimum",params:{comparison: ">=", limit: 1}}];
return false;
}
}
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
else {
validate67.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate67.errors = vErrors;
return errors === 0;
}

exports["goal/skip"] = validate68;
const schema29 = {"description":"Params of goal/skip.","type":"object","properties":{"goalId":{"description":"Refuse with `stale` unless this is the current goal.","type":"string","maxLength":100},"taskId":{"description":"The task to skip. Default: a pipeline's active stage; in a backlog the first task that is active, else set aside, else pending.","type":"string","minLength":1,"maxLength":100,"pattern":"^[^\\u0000-\\u001f\\u007f]*$"}},"additionalProperties":false};

function validate68(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!((key0 === "goalId") || (key0 === "taskId"))){
validate68.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.goalId !== undefined){
let data0 = data.goalId;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(func2(data0) > 100){
validate68.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/maxLength",keyword:"maxLength",params:{limit: 100}}];
return false;
}
}
else {
validate68.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.taskId !== undefined){
let data1 = data.taskId;
const _errs4 = errors;
if(errors === _errs4){
if(typeof data1 === "string"){
if(func2(data1) > 100){
validate68.errors = [{instancePath:instancePath+"/taskId",schemaPath:"#/properties/taskId/maxLength",keyword:"maxLength",params:{limit: 100}}];
return false;
}
else {
if(func2(data1) < 1){
validate68.errors = [{instancePath:instancePath+"/taskId",schemaPath:"#/properties/taskId/minLength",keyword:"minLength",params:{limit: 1}}];
return false;
}
else {
if(!pattern2.test(data1)){
validate68.errors = [{instancePath:instancePath+"/taskId",schemaPath:"#/properties/taskId/pattern",keyword:"pattern",params:{pattern: "^[^\\u0000-\\u001f\\u007f]*$"}}];
return false;
}
}
}
}
else {
validate68.errors = [{instancePath:instancePath+"/taskId",schemaPath:"#/properties/taskId/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
}
}
}
else {
validate68.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate68.errors = vErrors;
return errors === 0;
}

exports["goal/artifacts"] = validate53;

function validate53(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(key0 === "goalId")){
validate53.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.goalId !== undefined){
let data0 = data.goalId;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(func2(data0) > 100){
validate53.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/maxLength",keyword:"maxLength",params:{limit: 100}}];
return false;
}
}
else {
validate53.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
}
}
}
else {
validate53.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate53.errors = vErrors;
return errors === 0;
}

exports["worker/status"] = validate69;
const schema30 = {"description":"Params of the worker methods.","type":"object","properties":{"workerId":{"description":"One worker. Default: all.","type":"string","maxLength":200},"goalId":{"description":"Refuse with `stale` unless this is the current goal.","type":"string","maxLength":100}},"additionalProperties":false};

function validate69(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!((key0 === "workerId") || (key0 === "goalId"))){
validate69.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.workerId !== undefined){
let data0 = data.workerId;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(func2(data0) > 200){
validate69.errors = [{instancePath:instancePath+"/workerId",schemaPath:"#/properties/workerId/maxLength",keyword:"maxLength",params:{limit: 200}}];
return false;
}
}
else {
validate69.errors = [{instancePath:instancePath+"/workerId",schemaPath:"#/properties/workerId/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.goalId !== undefined){
let data1 = data.goalId;
const _errs4 = errors;
if(errors === _errs4){
if(typeof data1 === "string"){
if(func2(data1) > 100){
validate69.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/maxLength",keyword:"maxLength",params:{limit: 100}}];
return false;
}
}
else {
validate69.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
}
}
}
else {
validate69.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate69.errors = vErrors;
return errors === 0;
}

exports["worker/stop"] = validate69;

function validate69(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!((key0 === "workerId") || (key0 === "goalId"))){
validate69.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.workerId !== undefined){
let data0 = data.workerId;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(func2(data0) > 200){
validate69.errors = [{instancePath:instancePath+"/workerId",schemaPath:"#/properties/workerId/maxLength",keyword:"maxLength",params:{limit: 200}}];
return false;
}
}
else {
validate69.errors = [{instancePath:instancePath+"/workerId",schemaPath:"#/properties/workerId/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.goalId !== undefined){
let data1 = data.goalId;
const _errs4 = errors;
if(errors === _errs4){
if(typeof data1 === "string"){
if(func2(data1) > 100){
validate69.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/maxLength",keyword:"maxLength",params:{limit: 100}}];
return false;
}
}
else {
validate69.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
}
}
}
else {
validate69.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate69.errors = vErrors;
return errors === 0;
}

exports["goal/attempts"] = validate70;
const schema31 = {"description":"Params of goal/attempts.","type":"object","properties":{"goalId":{"description":"Refuse with `stale` unless this is the current goal.","type":"string","maxLength":100},"after":{"description":"Give attempts with a higher number than this.","type":"integer","minimum":0,"default":0},"limit":{"description":"The most to give.","type":"integer","minimum":1,"default":500}},"additionalProperties":false};

function validate70(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(((key0 === "goalId") || (key0 === "after")) || (key0 === "limit"))){
validate70.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.goalId !== undefined){
let data0 = data.goalId;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(func2(data0) > 100){
validate70.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/maxLength",keyword:"maxLength",params:{limit: 100}}];
return false;
}
}
else {
validate70.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.after !== undefined){
let data1 = data.after;
const _errs4 = errors;
if(!(((typeof data1 == "number") && (!(data1 % 1) && !isNaN(data1))) && (isFinite(data1)))){
validate70.errors = [{instancePath:instancePath+"/after",schemaPath:"#/properties/after/type",keyword:"type",params:{type: "integer"}}];
return false;
}
if(errors === _errs4){
if((typeof data1 == "number") && (isFinite(data1))){
if(data1 < 0 || isNaN(data1)){
validate70.errors = [{instancePath:instancePath+"/after",schemaPath:"#/properties/after/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0}}];
return false;
}
}
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.limit !== undefined){
let data2 = data.limit;
const _errs6 = errors;
if(!(((typeof data2 == "number") && (!(data2 % 1) && !isNaN(data2))) && (isFinite(data2)))){
validate70.errors = [{instancePath:instancePath+"/limit",schemaPath:"#/properties/limit/type",keyword:"type",params:{type: "integer"}}];
return false;
}
if(errors === _errs6){
if((typeof data2 == "number") && (isFinite(data2))){
if(data2 < 1 || isNaN(data2)){
validate70.errors = [{instancePath:instancePath+"/limit",schemaPath:"#/properties/limit/minimum",keyword:"minimum",params:{comparison: ">=", limit: 1}}];
return false;
}
}
}
var valid0 = _errs6 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
else {
validate70.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate70.errors = vErrors;
return errors === 0;
}

exports["goal/diff"] = validate71;
const schema32 = {"description":"Params of goal/diff.","type":"object","properties":{"goalId":{"description":"Refuse with `stale` unless this is the current goal.","type":"string","maxLength":100},"from":{"description":"An attempt's number, or a tree. Default: 0, the start.","if":{"type":"string"},"then":{"type":"string","pattern":"^[0-9a-f]{7,64}$"},"else":{"type":"integer","minimum":0}},"to":{"description":"An attempt's number, or a tree. Default: the files now, or as the goal stopped.","if":{"type":"string"},"then":{"type":"string","pattern":"^[0-9a-f]{7,64}$"},"else":{"type":"integer","minimum":0}},"paths":{"description":"Only these files or folders.","type":"array","items":{"type":"string","minLength":1,"maxLength":4096,"pattern":"^[^\\u0000]*$"},"maxItems":1000}},"additionalProperties":false};
const pattern27 = new RegExp("^[0-9a-f]{7,64}$", "u");

function validate71(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!((((key0 === "goalId") || (key0 === "from")) || (key0 === "to")) || (key0 === "paths"))){
validate71.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.goalId !== undefined){
let data0 = data.goalId;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(func2(data0) > 100){
validate71.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/maxLength",keyword:"maxLength",params:{limit: 100}}];
return false;
}
}
else {
validate71.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.from !== undefined){
let data1 = data.from;
const _errs4 = errors;
const _errs5 = errors;
let valid1 = true;
const _errs6 = errors;
if(typeof data1 !== "string"){
const err0 = {};
if(vErrors === null){
vErrors = [err0];
}
else {
vErrors.push(err0);
}
errors++;
}
var _valid0 = _errs6 === errors;
errors = _errs5;
if(vErrors !== null){
if(_errs5){
vErrors.length = _errs5;
}
else {
vErrors = null;
}
}
let ifClause0;
if(_valid0){
const _errs8 = errors;
if(errors === _errs8){
if(typeof data1 === "string"){
if(!pattern27.test(data1)){
validate71.errors = [{instancePath:instancePath+"/from",schemaPath:"#/properties/from/then/pattern",keyword:"pattern",params:{pattern: "^[0-9a-f]{7,64}$"}}];
return false;
}
}
else {
validate71.errors = [{instancePath:instancePath+"/from",schemaPath:"#/properties/from/then/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var _valid0 = _errs8 === errors;
valid1 = _valid0;
ifClause0 = "then";
}
else {
const _errs10 = errors;
if(!(((typeof data1 == "number") && (!(data1 % 1) && !isNaN(data1))) && (isFinite(data1)))){
validate71.errors = [{instancePath:instancePath+"/from",schemaPath:"#/properties/from/else/type",keyword:"type",params:{type: "integer"}}];
return false;
}
if(errors === _errs10){
if((typeof data1 == "number") && (isFinite(data1))){
if(data1 < 0 || isNaN(data1)){
validate71.errors = [{instancePath:instancePath+"/from",schemaPath:"#/properties/from/else/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0}}];
return false;
}
}
}
var _valid0 = _errs10 === errors;
valid1 = _valid0;
ifClause0 = "else";
}
if(!valid1){
const err1 = {instancePath:instancePath+"/from",schemaPath:"#/properties/from/if",keyword:"if",params:{failingKeyword: ifClause0}};
if(vErrors === null){
vErrors = [err1];
}
else {
vErrors.push(err1);
}
errors++;
validate71.errors = vErrors;
return false;
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.to !== undefined){
let data2 = data.to;
const _errs12 = errors;
const _errs13 = errors;
let valid2 = true;
const _errs14 = errors;
if(typeof data2 !== "string"){
const err2 = {};
if(vErrors === null){
vErrors = [err2];
}
else {
vErrors.push(err2);
}
errors++;
}
var _valid1 = _errs14 === errors;
errors = _errs13;
if(vErrors !== null){
if(_errs13){
vErrors.length = _errs13;
}
else {
vErrors = null;
}
}
let ifClause1;
if(_valid1){
const _errs16 = errors;
if(errors === _errs16){
if(typeof data2 === "string"){
if(!pattern27.test(data2)){
validate71.errors = [{instancePath:instancePath+"/to",schemaPath:"#/properties/to/then/pattern",keyword:"pattern",params:{pattern: "^[0-9a-f]{7,64}$"}}];
return false;
}
}
else {
validate71.errors = [{instancePath:instancePath+"/to",schemaPath:"#/properties/to/then/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var _valid1 = _errs16 === errors;
valid2 = _valid1;
ifClause1 = "then";
}
else {
const _errs18 = errors;
if(!(((typeof data2 == "number") && (!(data2 % 1) && !isNaN(data2))) && (isFinite(data2)))){
validate71.errors = [{instancePath:instancePath+"/to",schemaPath:"#/properties/to/else/type",keyword:"type",params:{type: "integer"}}];
return false;
}
if(errors === _errs18){
if((typeof data2 == "number") && (isFinite(data2))){
if(data2 < 0 || isNaN(data2)){
validate71.errors = [{instancePath:instancePath+"/to",schemaPath:"#/properties/to/else/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0}}];
return false;
}
}
}
var _valid1 = _errs18 === errors;
valid2 = _valid1;
ifClause1 = "else";
}
if(!valid2){
const err3 = {instancePath:instancePath+"/to",schemaPath:"#/properties/to/if",keyword:"if",params:{failingKeyword: ifClause1}};
if(vErrors === null){
vErrors = [err3];
}
else {
vErrors.push(err3);
}
errors++;
validate71.errors = vErrors;
return false;
}
var valid0 = _errs12 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.paths !== undefined){
let data3 = data.paths;
const _errs20 = errors;
if(errors === _errs20){
if(Array.isArray(data3)){
if(data3.length > 1000){
validate71.errors = [{instancePath:instancePath+"/paths",schemaPath:"#/properties/paths/maxItems",keyword:"maxItems",params:{limit: 1000}}];
return false;
}
else {
var valid3 = true;
const len0 = data3.length;
for(let i0=0; i0<len0; i0++){
let data4 = data3[i0];
const _errs22 = errors;
if(errors === _errs22){
if(typeof data4 === "string"){
if(func2(data4) > 4096){
validate71.errors = [{instancePath:instancePath+"/paths/" + i0,schemaPath:"#/properties/paths/items/maxLength",keyword:"maxLength",params:{limit: 4096}}];
return false;
}
else {
if(func2(data4) < 1){
validate71.errors = [{instancePath:instancePath+"/paths/" + i0,schemaPath:"#/properties/paths/items/minLength",keyword:"minLength",params:{limit: 1}}];
return false;
}
else {
if(!pattern5.test(data4)){
validate71.errors = [{instancePath:instancePath+"/paths/" + i0,schemaPath:"#/properties/paths/items/pattern",keyword:"pattern",params:{pattern: "^[^\\u0000]*$"}}];
return false;
}
}
}
}
else {
validate71.errors = [{instancePath:instancePath+"/paths/" + i0,schemaPath:"#/properties/paths/items/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid3 = _errs22 === errors;
if(!valid3){
break;
}
}
}
}
else {
validate71.errors = [{instancePath:instancePath+"/paths",schemaPath:"#/properties/paths/type",keyword:"type",params:{type: "array"}}];
return false;
}
}
var valid0 = _errs20 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
else {
validate71.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate71.errors = vErrors;
return errors === 0;
}

exports["goal/rollback"] = validate72;
const schema33 = {"description":"Params of goal/rollback.","type":"object","properties":{"goalId":{"description":"Refuse with `stale` unless this is the current goal.","type":"string","maxLength":100},"to":{"description":"An attempt's number, or a tree.","if":{"type":"string"},"then":{"type":"string","pattern":"^[0-9a-f]{7,64}$"},"else":{"type":"integer","minimum":0}},"force":{"description":"Also overwrite files that you changed after the goal stopped.","type":"boolean","default":false}},"required":["to"],"additionalProperties":false};

function validate72(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
let missing0;
if((data.to === undefined) && (missing0 = "to")){
validate72.errors = [{instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: missing0}}];
return false;
}
else {
const _errs1 = errors;
for(const key0 in data){
if(!(((key0 === "goalId") || (key0 === "to")) || (key0 === "force"))){
validate72.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.goalId !== undefined){
let data0 = data.goalId;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(func2(data0) > 100){
validate72.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/maxLength",keyword:"maxLength",params:{limit: 100}}];
return false;
}
}
else {
validate72.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.to !== undefined){
let data1 = data.to;
const _errs4 = errors;
const _errs5 = errors;
let valid1 = true;
const _errs6 = errors;
if(typeof data1 !== "string"){
const err0 = {};
if(vErrors === null){
vErrors = [err0];
}
else {
vErrors.push(err0);
}
errors++;
}
var _valid0 = _errs6 === errors;
errors = _errs5;
if(vErrors !== null){
if(_errs5){
vErrors.length = _errs5;
}
else {
vErrors = null;
}
}
let ifClause0;
if(_valid0){
const _errs8 = errors;
if(errors === _errs8){
if(typeof data1 === "string"){
if(!pattern27.test(data1)){
validate72.errors = [{instancePath:instancePath+"/to",schemaPath:"#/properties/to/then/pattern",keyword:"pattern",params:{pattern: "^[0-9a-f]{7,64}$"}}];
return false;
}
}
else {
validate72.errors = [{instancePath:instancePath+"/to",schemaPath:"#/properties/to/then/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var _valid0 = _errs8 === errors;
valid1 = _valid0;
ifClause0 = "then";
}
else {
const _errs10 = errors;
if(!(((typeof data1 == "number") && (!(data1 % 1) && !isNaN(data1))) && (isFinite(data1)))){
validate72.errors = [{instancePath:instancePath+"/to",schemaPath:"#/properties/to/else/type",keyword:"type",params:{type: "integer"}}];
return false;
}
if(errors === _errs10){
if((typeof data1 == "number") && (isFinite(data1))){
if(data1 < 0 || isNaN(data1)){
validate72.errors = [{instancePath:instancePath+"/to",schemaPath:"#/properties/to/else/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0}}];
return false;
}
}
}
var _valid0 = _errs10 === errors;
valid1 = _valid0;
ifClause0 = "else";
}
if(!valid1){
const err1 = {instancePath:instancePath+"/to",schemaPath:"#/properties/to/if",keyword:"if",params:{failingKeyword: ifClause0}};
if(vErrors === null){
vErrors = [err1];
}
else {
vErrors.push(err1);
}
errors++;
validate72.errors = vErrors;
return false;
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.force !== undefined){
const _errs12 = errors;
if(typeof data.force !== "boolean"){
validate72.errors = [{instancePath:instancePath+"/force",schemaPath:"#/properties/force/type",keyword:"type",params:{type: "boolean"}}];
return false;
}
var valid0 = _errs12 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
else {
validate72.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate72.errors = vErrors;
return errors === 0;
}

exports["goal/reopen"] = validate73;
const schema34 = {"description":"Params of goal/reopen.","type":"object","properties":{"goalId":{"description":"Refuse with `stale` unless this is the current goal.","type":"string","maxLength":100},"message":{"description":"What else must be done. It is verified as the objective is.","type":"string","maxLength":100000,"pattern":"\\S"},"criteria":{"description":"Criteria to add.","type":"array","items":{"if":{"type":"string"},"then":{"type":"string","maxLength":20000,"pattern":"\\S"},"else":{"$ref":"#/definitions/CriterionSpec"}},"maxItems":200},"limits":{"description":"An update.","allOf":[{"$ref":"#/definitions/LimitsSpec"}]}},"required":["message"],"additionalProperties":false};

function validate73(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
let missing0;
if((data.message === undefined) && (missing0 = "message")){
validate73.errors = [{instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: missing0}}];
return false;
}
else {
const _errs1 = errors;
for(const key0 in data){
if(!((((key0 === "goalId") || (key0 === "message")) || (key0 === "criteria")) || (key0 === "limits"))){
validate73.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.goalId !== undefined){
let data0 = data.goalId;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(func2(data0) > 100){
validate73.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/maxLength",keyword:"maxLength",params:{limit: 100}}];
return false;
}
}
else {
validate73.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.message !== undefined){
let data1 = data.message;
const _errs4 = errors;
if(errors === _errs4){
if(typeof data1 === "string"){
if(func2(data1) > 100000){
validate73.errors = [{instancePath:instancePath+"/message",schemaPath:"#/properties/message/maxLength",keyword:"maxLength",params:{limit: 100000}}];
return false;
}
else {
if(!pattern0.test(data1)){
validate73.errors = [{instancePath:instancePath+"/message",schemaPath:"#/properties/message/pattern",keyword:"pattern",params:{pattern: "\\S"}}];
return false;
}
}
}
else {
validate73.errors = [{instancePath:instancePath+"/message",schemaPath:"#/properties/message/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.criteria !== undefined){
let data2 = data.criteria;
const _errs6 = errors;
if(errors === _errs6){
if(Array.isArray(data2)){
if(data2.length > 200){
validate73.errors = [{instancePath:instancePath+"/criteria",schemaPath:"#/properties/criteria/maxItems",keyword:"maxItems",params:{limit: 200}}];
return false;
}
else {
var valid1 = true;
const len0 = data2.length;
for(let i0=0; i0<len0; i0++){
let data3 = data2[i0];
const _errs8 = errors;
const _errs9 = errors;
let valid2 = true;
const _errs10 = errors;
if(typeof data3 !== "string"){
const err0 = {};
if(vErrors === null){
vErrors = [err0];
}
else {
vErrors.push(err0);
}
errors++;
}
var _valid0 = _errs10 === errors;
errors = _errs9;
if(vErrors !== null){
if(_errs9){
vErrors.length = _errs9;
}
else {
vErrors = null;
}
}
let ifClause0;
if(_valid0){
const _errs12 = errors;
if(errors === _errs12){
if(typeof data3 === "string"){
if(func2(data3) > 20000){
validate73.errors = [{instancePath:instancePath+"/criteria/" + i0,schemaPath:"#/properties/criteria/items/then/maxLength",keyword:"maxLength",params:{limit: 20000}}];
return false;
}
else {
if(!pattern0.test(data3)){
validate73.errors = [{instancePath:instancePath+"/criteria/" + i0,schemaPath:"#/properties/criteria/items/then/pattern",keyword:"pattern",params:{pattern: "\\S"}}];
return false;
}
}
}
else {
validate73.errors = [{instancePath:instancePath+"/criteria/" + i0,schemaPath:"#/properties/criteria/items/then/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var _valid0 = _errs12 === errors;
valid2 = _valid0;
ifClause0 = "then";
}
else {
const _errs14 = errors;
if(!(validate27(data3, {instancePath:instancePath+"/criteria/" + i0,parentData:data2,parentDataProperty:i0,rootData}))){
vErrors = vErrors === null ? validate27.errors : vErrors.concat(validate27.errors);
errors = vErrors.length;
}
var _valid0 = _errs14 === errors;
valid2 = _valid0;
ifClause0 = "else";
}
if(!valid2){
const err1 = {instancePath:instancePath+"/criteria/" + i0,schemaPath:"#/properties/criteria/items/if",keyword:"if",params:{failingKeyword: ifClause0}};
if(vErrors === null){
vErrors = [err1];
}
else {
vErrors.push(err1);
}
errors++;
validate73.errors = vErrors;
return false;
}
var valid1 = _errs8 === errors;
if(!valid1){
break;
}
}
}
}
else {
validate73.errors = [{instancePath:instancePath+"/criteria",schemaPath:"#/properties/criteria/type",keyword:"type",params:{type: "array"}}];
return false;
}
}
var valid0 = _errs6 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.limits !== undefined){
const _errs15 = errors;
if(!(validate31(data.limits, {instancePath:instancePath+"/limits",parentData:data,parentDataProperty:"limits",rootData}))){
vErrors = vErrors === null ? validate31.errors : vErrors.concat(validate31.errors);
errors = vErrors.length;
}
var valid0 = _errs15 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
}
else {
validate73.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate73.errors = vErrors;
return errors === 0;
}

exports["goal/accept"] = validate76;
const schema35 = {"description":"Params of goal/accept.","type":"object","properties":{"goalId":{"description":"Refuse with `stale` unless this is the current goal.","type":"string","maxLength":100},"unverified":{"description":"Accept a goal that is not complete.","type":"boolean","default":false}},"additionalProperties":false};

function validate76(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!((key0 === "goalId") || (key0 === "unverified"))){
validate76.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.goalId !== undefined){
let data0 = data.goalId;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(func2(data0) > 100){
validate76.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/maxLength",keyword:"maxLength",params:{limit: 100}}];
return false;
}
}
else {
validate76.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.unverified !== undefined){
const _errs4 = errors;
if(typeof data.unverified !== "boolean"){
validate76.errors = [{instancePath:instancePath+"/unverified",schemaPath:"#/properties/unverified/type",keyword:"type",params:{type: "boolean"}}];
return false;
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
}
}
}
else {
validate76.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate76.errors = vErrors;
return errors === 0;
}

exports["goal/discard"] = validate53;

function validate53(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(key0 === "goalId")){
validate53.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.goalId !== undefined){
let data0 = data.goalId;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(func2(data0) > 100){
validate53.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/maxLength",keyword:"maxLength",params:{limit: 100}}];
return false;
}
}
else {
validate53.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
}
}
}
else {
validate53.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate53.errors = vErrors;
return errors === 0;
}

exports["goal/list"] = validate77;
const schema36 = {"description":"Params of goal/list.","type":"object","properties":{"limit":{"description":"The most to give.","type":"integer","minimum":1,"maximum":2000,"default":50}},"additionalProperties":false};

function validate77(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(key0 === "limit")){
validate77.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.limit !== undefined){
let data0 = data.limit;
const _errs2 = errors;
if(!(((typeof data0 == "number") && (!(data0 % 1) && !isNaN(data0))) && (isFinite(data0)))){
validate77.errors = [{instancePath:instancePath+"/limit",schemaPath:"#/properties/limit/type",keyword:"type",params:{type: "integer"}}];
return false;
}
if(errors === _errs2){
if((typeof data0 == "number") && (isFinite(data0))){
if(data0 > 2000 || isNaN(data0)){
validate77.errors = [{instancePath:instancePath+"/limit",schemaPath:"#/properties/limit/maximum",keyword:"maximum",params:{comparison: "<=", limit: 2000}}];
return false;
}
else {
if(data0 < 1 || isNaN(data0)){
validate77.errors = [{instancePath:instancePath+"/limit",schemaPath:"#/properties/limit/minimum",keyword:"minimum",params:{comparison: ">=", limit: 1}}];
return false;
}
}
}
}
}
}
}
else {
validate77.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate77.errors = vErrors;
return errors === 0;
}

exports["goal/log"] = validate78;
const schema37 = {"description":"Params of goal/log.","type":"object","properties":{"goalId":{"description":"Refuse with `stale` unless this is the current goal.","type":"string","maxLength":100},"after":{"description":"Give the items that follow this `index`. Default: the latest `limit` items.","type":"integer","minimum":0},"limit":{"description":"The most to give.","type":"integer","minimum":1,"default":200}},"additionalProperties":false};

function validate78(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(((key0 === "goalId") || (key0 === "after")) || (key0 === "limit"))){
validate78.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.goalId !== undefined){
let data0 = data.goalId;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(func2(data0) > 100){
validate78.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/maxLength",keyword:"maxLength",params:{limit: 100}}];
return false;
}
}
else {
validate78.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.after !== undefined){
let data1 = data.after;
const _errs4 = errors;
if(!(((typeof data1 == "number") && (!(data1 % 1) && !isNaN(data1))) && (isFinite(data1)))){
validate78.errors = [{instancePath:instancePath+"/after",schemaPath:"#/properties/after/type",keyword:"type",params:{type: "integer"}}];
return false;
}
if(errors === _errs4){
if((typeof data1 == "number") && (isFinite(data1))){
if(data1 < 0 || isNaN(data1)){
validate78.errors = [{instancePath:instancePath+"/after",schemaPath:"#/properties/after/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0}}];
return false;
}
}
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.limit !== undefined){
let data2 = data.limit;
const _errs6 = errors;
if(!(((typeof data2 == "number") && (!(data2 % 1) && !isNaN(data2))) && (isFinite(data2)))){
validate78.errors = [{instancePath:instancePath+"/limit",schemaPath:"#/properties/limit/type",keyword:"type",params:{type: "integer"}}];
return false;
}
if(errors === _errs6){
if((typeof data2 == "number") && (isFinite(data2))){
if(data2 < 1 || isNaN(data2)){
validate78.errors = [{instancePath:instancePath+"/limit",schemaPath:"#/properties/limit/minimum",keyword:"minimum",params:{comparison: ">=", limit: 1}}];
return false;
}
}
}
var valid0 = _errs6 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
else {
validate78.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate78.errors = vErrors;
return errors === 0;
}

exports["goal/enqueue"] = validate79;
const schema38 = {"description":"Params of goal/enqueue.","type":"object","properties":{"goalId":{"description":"Refuse with `stale` unless this is the current goal.","type":"string","maxLength":100},"tasks":{"description":"The tasks to add. They may depend on each other, and on those that the backlog has.","type":"array","items":{"$ref":"#/definitions/Task"},"minItems":1,"maxItems":2000}},"required":["tasks"],"additionalProperties":false};

function validate79(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
let missing0;
if((data.tasks === undefined) && (missing0 = "tasks")){
validate79.errors = [{instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: missing0}}];
return false;
}
else {
const _errs1 = errors;
for(const key0 in data){
if(!((key0 === "goalId") || (key0 === "tasks"))){
validate79.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.goalId !== undefined){
let data0 = data.goalId;
const _errs2 = errors;
if(errors === _errs2){
if(typeof data0 === "string"){
if(func2(data0) > 100){
validate79.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/maxLength",keyword:"maxLength",params:{limit: 100}}];
return false;
}
}
else {
validate79.errors = [{instancePath:instancePath+"/goalId",schemaPath:"#/properties/goalId/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.tasks !== undefined){
let data1 = data.tasks;
const _errs4 = errors;
if(errors === _errs4){
if(Array.isArray(data1)){
if(data1.length > 2000){
validate79.errors = [{instancePath:instancePath+"/tasks",schemaPath:"#/properties/tasks/maxItems",keyword:"maxItems",params:{limit: 2000}}];
return false;
}
else {
if(data1.length < 1){
validate79.errors = [{instancePath:instancePath+"/tasks",schemaPath:"#/properties/tasks/minItems",keyword:"minItems",params:{limit: 1}}];
return false;
}
else {
var valid1 = true;
const len0 = data1.length;
for(let i0=0; i0<len0; i0++){
const _errs6 = errors;
if(!(validate46(data1[i0], {instancePath:instancePath+"/tasks/" + i0,parentData:data1,parentDataProperty:i0,rootData}))){
vErrors = vErrors === null ? validate46.errors : vErrors.concat(validate46.errors);
errors = vErrors.length;
}
var valid1 = _errs6 === errors;
if(!valid1){
break;
}
}
}
}
}
else {
validate79.errors = [{instancePath:instancePath+"/tasks",schemaPath:"#/properties/tasks/type",keyword:"type",params:{type: "array"}}];
return false;
}
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
else {
validate79.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate79.errors = vErrors;
return errors === 0;
}

exports.GoalFile = validate81;
const schema39 = {"description":"A goal spec in a *.json file.","type":"object","properties":{"$schema":{"description":"For editors; ignored.","type":"string"},"objective":{"description":"What to achieve.","type":"string","maxLength":100000,"pattern":"\\S"},"criteria":{"description":"What must be true at the end. A string is a criterion with no check.","type":"array","items":{"if":{"type":"string"},"then":{"type":"string","maxLength":20000,"pattern":"\\S"},"else":{"$ref":"#/definitions/CriterionSpec"}},"maxItems":200},"protect":{"description":"Globs, relative to the workspace, of files that the work must leave as they are.","type":"array","items":{"type":"string","minLength":1,"maxLength":1000,"pattern":"^[^\\u0000]*$"},"maxItems":200},"mode":{"description":"Default: solo.","allOf":[{"$ref":"#/definitions/Mode"}]},"limits":{"description":"Merged by key.","allOf":[{"$ref":"#/definitions/LimitsSpec"}]},"evaluator":{"description":"The evaluator's options, or false for none.","if":{"type":"object"},"then":{"$ref":"#/definitions/EvaluatorSpec"},"else":{"const":false}},"worker":{"description":"How workers run.","allOf":[{"$ref":"#/definitions/WorkerSpec"}]},"worktree":{"description":"Work in a git worktree of the goal's own. Needs a mode with workers. Default: on for a pipeline in a git repository.","if":{"type":"object"},"then":{"$ref":"#/definitions/WorktreeSpec"},"else":{"type":"boolean"}},"pipeline":{"description":"For the pipeline mode.","allOf":[{"$ref":"#/definitions/PipelineSpec"}]},"backlog":{"description":"For the backlog mode.","allOf":[{"$ref":"#/definitions/BacklogSpec"}]},"allowTestChanges":{"description":"Whether the checks may pass because tests changed. Default: the evaluator decides from the user's words.","type":"boolean"},"commitMessage":{"description":"The message of the goal's commits. `{{title}}` and `{{id}}` are filled in.","type":"string","maxLength":2000,"pattern":"^\\s*[^\\s\\u0000][^\\u0000]*$"},"onStop":{"description":"A shell command that runs whenever the goal stops by itself, with `{goal}` as JSON on its input.","type":"string","maxLength":20000,"pattern":"^\\s*[^\\s\\u0000][^\\u0000]*$"}},"required":["objective"],"additionalProperties":false};

function validate81(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
let missing0;
if((data.objective === undefined) && (missing0 = "objective")){
validate81.errors = [{instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: missing0}}];
return false;
}
else {
const _errs1 = errors;
for(const key0 in data){
if(!(func4.call(schema39.properties, key0))){
validate81.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.$schema !== undefined){
const _errs2 = errors;
if(typeof data.$schema !== "string"){
validate81.errors = [{instancePath:instancePath+"/$schema",schemaPath:"#/properties/%24schema/type",keyword:"type",params:{type: "string"}}];
return false;
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.objective !== undefined){
let data1 = data.objective;
const _errs4 = errors;
if(errors === _errs4){
if(typeof data1 === "string"){
if(func2(data1) > 100000){
validate81.errors = [{instancePath:instancePath+"/objective",schemaPath:"#/properties/objective/maxLength",keyword:"maxLength",params:{limit: 100000}}];
return false;
}
else {
if(!pattern0.test(data1)){
validate81.errors = [{instancePath:instancePath+"/objective",schemaPath:"#/properties/objective/pattern",keyword:"pattern",params:{pattern: "\\S"}}];
return false;
}
}
}
else {
validate81.errors = [{instancePath:instancePath+"/objective",schemaPath:"#/properties/objective/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.criteria !== undefined){
let data2 = data.criteria;
const _errs6 = errors;
if(errors === _errs6){
if(Array.isArray(data2)){
if(data2.length > 200){
validate81.errors = [{instancePath:instancePath+"/criteria",schemaPath:"#/properties/criteria/maxItems",keyword:"maxItems",params:{limit: 200}}];
return false;
}
else {
var valid1 = true;
const len0 = data2.length;
for(let i0=0; i0<len0; i0++){
let data3 = data2[i0];
const _errs8 = errors;
const _errs9 = errors;
let valid2 = true;
const _errs10 = errors;
if(typeof data3 !== "string"){
const err0 = {};
if(vErrors === null){
vErrors = [err0];
}
else {
vErrors.push(err0);
}
errors++;
}
var _valid0 = _errs10 === errors;
errors = _errs9;
if(vErrors !== null){
if(_errs9){
vErrors.length = _errs9;
}
else {
vErrors = null;
}
}
let ifClause0;
if(_valid0){
const _errs12 = errors;
if(errors === _errs12){
if(typeof data3 === "string"){
if(func2(data3) > 20000){
validate81.errors = [{instancePath:instancePath+"/criteria/" + i0,schemaPath:"#/properties/criteria/items/then/maxLength",keyword:"maxLength",params:{limit: 20000}}];
return false;
}
else {
if(!pattern0.test(data3)){
validate81.errors = [{instancePath:instancePath+"/criteria/" + i0,schemaPath:"#/properties/criteria/items/then/pattern",keyword:"pattern",params:{pattern: "\\S"}}];
return false;
}
}
}
else {
validate81.errors = [{instancePath:instancePath+"/criteria/" + i0,schemaPath:"#/properties/criteria/items/then/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var _valid0 = _errs12 === errors;
valid2 = _valid0;
ifClause0 = "then";
}
else {
const _errs14 = errors;
if(!(validate27(data3, {instancePath:instancePath+"/criteria/" + i0,parentData:data2,parentDataProperty:i0,rootData}))){
vErrors = vErrors === null ? validate27.errors : vErrors.concat(validate27.errors);
errors = vErrors.length;
}
var _valid0 = _errs14 === errors;
valid2 = _valid0;
ifClause0 = "else";
}
if(!valid2){
const err1 = {instancePath:instancePath+"/criteria/" + i0,schemaPath:"#/properties/criteria/items/if",keyword:"if",params:{failingKeyword: ifClause0}};
if(vErrors === null){
vErrors = [err1];
}
else {
vErrors.push(err1);
}
errors++;
validate81.errors = vErrors;
return false;
}
var valid1 = _errs8 === errors;
if(!valid1){
break;
}
}
}
}
else {
validate81.errors = [{instancePath:instancePath+"/criteria",schemaPath:"#/properties/criteria/type",keyword:"type",params:{type: "array"}}];
return false;
}
}
var valid0 = _errs6 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.protect !== undefined){
let data4 = data.protect;
const _errs15 = errors;
if(errors === _errs15){
if(Array.isArray(data4)){
if(data4.length > 200){
validate81.errors = [{instancePath:instancePath+"/protect",schemaPath:"#/properties/protect/maxItems",keyword:"maxItems",params:{limit: 200}}];
return false;
}
else {
var valid3 = true;
const len1 = data4.length;
for(let i1=0; i1<len1; i1++){
let data5 = data4[i1];
const _errs17 = errors;
if(errors === _errs17){
if(typeof data5 === "string"){
if(func2(data5) > 1000){
validate81.errors = [{instancePath:instancePath+"/protect/" + i1,schemaPath:"#/properties/protect/items/maxLength",keyword:"maxLength",params:{limit: 1000}}];
return false;
}
else {
if(func2(data5) < 1){
validate81.errors = [{instancePath:instancePath+"/protect/" + i1,schemaPath:"#/properties/protect/items/minLength",keyword:"minLength",params:{limit: 1}}];
return false;
}
else {
if(!pattern5.test(data5)){
validate81.errors = [{instancePath:instancePath+"/protect/" + i1,schemaPath:"#/properties/protect/items/pattern",keyword:"pattern",params:{pattern: "^[^\\u0000]*$"}}];
return false;
}
}
}
}
else {
validate81.errors = [{instancePath:instancePath+"/protect/" + i1,schemaPath:"#/properties/protect/items/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid3 = _errs17 === errors;
if(!valid3){
break;
}
}
}
}
else {
validate81.errors = [{instancePath:instancePath+"/protect",schemaPath:"#/properties/protect/type",keyword:"type",params:{type: "array"}}];
return false;
}
}
var valid0 = _errs15 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.mode !== undefined){
const _errs19 = errors;
if(!(validate29(data.mode, {instancePath:instancePath+"/mode",parentData:data,parentDataProperty:"mode",rootData}))){
vErrors = vErrors === null ? validate29.errors : vErrors.concat(validate29.errors);
errors = vErrors.length;
}
var valid0 = _errs19 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.limits !== undefined){
const _errs21 = errors;
if(!(validate31(data.limits, {instancePath:instancePath+"/limits",parentData:data,parentDataProperty:"limits",rootData}))){
vErrors = vErrors === null ? validate31.errors : vErrors.concat(validate31.errors);
errors = vErrors.length;
}
var valid0 = _errs21 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.evaluator !== undefined){
let data8 = data.evaluator;
const _errs23 = errors;
const _errs24 = errors;
let valid6 = true;
const _errs25 = errors;
if(!(data8 && typeof data8 == "object" && !Array.isArray(data8))){
const err2 = {};
if(vErrors === null){
vErrors = [err2];
}
else {
vErrors.push(err2);
}
errors++;
}
var _valid1 = _errs25 === errors;
errors = _errs24;
if(vErrors !== null){
if(_errs24){
vErrors.length = _errs24;
}
else {
vErrors = null;
}
}
let ifClause1;
if(_valid1){
const _errs27 = errors;
if(!(validate33(data8, {instancePath:instancePath+"/evaluator",parentData:data,parentDataProperty:"evaluator",rootData}))){
vErrors = vErrors === null ? validate33.errors : vErrors.concat(validate33.errors);
errors = vErrors.length;
}
var _valid1 = _errs27 === errors;
valid6 = _valid1;
ifClause1 = "then";
}
else {
const _errs28 = errors;
if(false !== data8){
validate81.errors = [{instancePath:instancePath+"/evaluator",schemaPath:"#/properties/evaluator/else/const",keyword:"const",params:{allowedValue: false}}];
return false;
}
var _valid1 = _errs28 === errors;
valid6 = _valid1;
ifClause1 = "else";
}
if(!valid6){
const err3 = {instancePath:instancePath+"/evaluator",schemaPath:"#/properties/evaluator/if",keyword:"if",params:{failingKeyword: ifClause1}};
if(vErrors === null){
vErrors = [err3];
}
else {
vErrors.push(err3);
}
errors++;
validate81.errors = vErrors;
return false;
}
var valid0 = _errs23 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.worker !== undefined){
const _errs29 = errors;
if(!(validate35(data.worker, {instancePath:instancePath+"/worker",parentData:data,parentDataProperty:"worker",rootData}))){
vErrors = vErrors === null ? validate35.errors : vErrors.concat(validate35.errors);
errors = vErrors.length;
}
var valid0 = _errs29 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.worktree !== undefined){
let data10 = data.worktree;
const _errs31 = errors;
const _errs32 = errors;
let valid8 = true;
const _errs33 = errors;
if(!(data10 && typeof data10 == "object" && !Array.isArray(data10))){
const err4 = {};
if(vErrors === null){
vErrors = [err4];
}
else {
vErrors.push(err4);
}
errors++;
}
var _valid2 = _errs33 === errors;
errors = _errs32;
if(vErrors !== null){
if(_errs32){
vErrors.length = _errs32;
}
else {
vErrors = null;
}
}
let ifClause2;
if(_valid2){
const _errs35 = errors;
if(!(validate39(data10, {instancePath:instancePath+"/worktree",parentData:data,parentDataProperty:"worktree",rootData}))){
vErrors = vErrors === null ? validate39.errors : vErrors.concat(validate39.errors);
errors = vErrors.length;
}
var _valid2 = _errs35 === errors;
valid8 = _valid2;
ifClause2 = "then";
}
else {
const _errs36 = errors;
if(typeof data10 !== "boolean"){
validate81.errors = [{instancePath:instancePath+"/worktree",schemaPath:"#/properties/worktree/else/type",keyword:"type",params:{type: "boolean"}}];
return false;
}
var _valid2 = _errs36 === errors;
valid8 = _valid2;
ifClause2 = "else";
}
if(!valid8){
const err5 = {instancePath:instancePath+"/worktree",schemaPath:"#/properties/worktree/if",keyword:"if",params:{failingKeyword: ifClause2}};
if(vErrors === null){
vErrors = [err5];
}
else {
vErrors.push(err5);
}
errors++;
validate81.errors = vErrors;
return false;
}
var valid0 = _errs31 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.pipeline !== undefined){
const _errs38 = errors;
if(!(validate41(data.pipeline, {instancePath:instancePath+"/pipeline",parentData:data,parentDataProperty:"pipeline",rootData}))){
vErrors = vErrors === null ? validate41.errors : vErrors.concat(validate41.errors);
errors = vErrors.length;
}
var valid0 = _errs38 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.backlog !== undefined){
const _errs40 = errors;
if(!(validate45(data.backlog, {instancePath:instancePath+"/backlog",parentData:data,parentDataProperty:"backlog",rootData}))){
vErrors = vErrors === null ? validate45.errors : vErrors.concat(validate45.errors);
errors = vErrors.length;
}
var valid0 = _errs40 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.allowTestChanges !== undefined){
const _errs42 = errors;
if(typeof data.allowTestChanges !== "boolean"){
validate81.errors = [{instancePath:instancePath+"/allowTestChanges",schemaPath:"#/properties/allowTestChanges/type",keyword:"type",params:{type: "boolean"}}];
return false;
}
var valid0 = _errs42 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.commitMessage !== undefined){
let data14 = data.commitMessage;
const _errs44 = errors;
if(errors === _errs44){
if(typeof data14 === "string"){
if(func2(data14) > 2000){
validate81.errors = [{instancePath:instancePath+"/commitMessage",schemaPath:"#/properties/commitMessage/maxLength",keyword:"maxLength",params:{limit: 2000}}];
return false;
}
else {
if(!pattern4.test(data14)){
validate81.errors = [{instancePath:instancePath+"/commitMessage",schemaPath:"#/properties/commitMessage/pattern",keyword:"pattern",params:{pattern: "^\\s*[^\\s\\u0000][^\\u0000]*$"}}];
return false;
}
}
}
else {
validate81.errors = [{instancePath:instancePath+"/commitMessage",schemaPath:"#/properties/commitMessage/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs44 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.onStop !== undefined){
let data15 = data.onStop;
const _errs46 = errors;
if(errors === _errs46){
if(typeof data15 === "string"){
if(func2(data15) > 20000){
validate81.errors = [{instancePath:instancePath+"/onStop",schemaPath:"#/properties/onStop/maxLength",keyword:"maxLength",params:{limit: 20000}}];
return false;
}
else {
if(!pattern4.test(data15)){
validate81.errors = [{instancePath:instancePath+"/onStop",schemaPath:"#/properties/onStop/pattern",keyword:"pattern",params:{pattern: "^\\s*[^\\s\\u0000][^\\u0000]*$"}}];
return false;
}
}
}
else {
validate81.errors = [{instancePath:instancePath+"/onStop",schemaPath:"#/properties/onStop/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs46 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
}
}
}
}
}
}
}
}
}
}
}
else {
validate81.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate81.errors = vErrors;
return errors === 0;
}

exports.BacklogFile = validate90;
const schema40 = {"description":"A backlog in ralph's prd.json format. Other keys are kept as they are. docs/tasks.md lists the other shapes that are read.","type":"object","properties":{"branchName":{"description":"The branch that follows the commits. Without one, the goal gets a worktree and a branch of its own.","type":"string","minLength":1,"maxLength":200,"pattern":"^[^\\u0000]*$"},"userStories":{"description":"The stories.","type":"array","items":{"$ref":"#/definitions/Story"},"minItems":1,"maxItems":2000}},"required":["userStories"]};
const schema41 = {"description":"One story of a backlog. Other keys are kept as they are.","type":"object","properties":{"id":{"description":"Unique in the file.","if":{"type":"string"},"then":{"type":"string","minLength":1,"maxLength":100,"pattern":"^[^\\u0000-\\u001f\\u007f]*$"},"else":{"type":"integer"}},"title":{"description":"One line.","type":"string","maxLength":2000,"pattern":"\\S"},"description":{"description":"What to build.","type":"string","maxLength":100000},"acceptanceCriteria":{"description":"What must be true.","type":"array","items":{"type":"string","pattern":"\\S","maxLength":20000},"maxItems":200},"priority":{"description":"Lowest first; also `P1`, `high` and the like. Without one, last.","anyOf":[{"type":"number"},{"type":"string"}]},"passes":{"description":"Set by the controller once the story is verified.","type":"boolean"},"notes":{"description":"For the worker.","type":["string","null"],"maxLength":100000},"dependsOn":{"description":"The ids of the stories that must land first.","type":"array","items":{"if":{"type":"string"},"then":{"type":"string"},"else":{"type":"integer"}}}}};

function validate91(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
if(data.id !== undefined){
let data0 = data.id;
const _errs1 = errors;
const _errs2 = errors;
let valid1 = true;
const _errs3 = errors;
if(typeof data0 !== "string"){
const err0 = {};
if(vErrors === null){
vErrors = [err0];
}
else {
vErrors.push(err0);
}
errors++;
}
var _valid0 = _errs3 === errors;
errors = _errs2;
if(vErrors !== null){
if(_errs2){
vErrors.length = _errs2;
}
else {
vErrors = null;
}
}
let ifClause0;
if(_valid0){
const _errs5 = errors;
if(errors === _errs5){
if(typeof data0 === "string"){
if(func2(data0) > 100){
validate91.errors = [{instancePath:instancePath+"/id",schemaPath:"#/properties/id/then/maxLength",keyword:"maxLength",params:{limit: 100}}];
return false;
}
else {
if(func2(data0) < 1){
validate91.errors = [{instancePath:instancePath+"/id",schemaPath:"#/properties/id/then/minLength",keyword:"minLength",params:{limit: 1}}];
return false;
}
else {
if(!pattern2.test(data0)){
validate91.errors = [{instancePath:instancePath+"/id",schemaPath:"#/properties/id/then/pattern",keyword:"pattern",params:{pattern: "^[^\\u0000-\\u001f\\u007f]*$"}}];
return false;
}
}
}
}
else {
validate91.errors = [{instancePath:instancePath+"/id",schemaPath:"#/properties/id/then/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var _valid0 = _errs5 === errors;
valid1 = _valid0;
ifClause0 = "then";
}
else {
const _errs7 = errors;
if(!(((typeof data0 == "number") && (!(data0 % 1) && !isNaN(data0))) && (isFinite(data0)))){
validate91.errors = [{instancePath:instancePath+"/id",schemaPath:"#/properties/id/else/type",keyword:"type",params:{type: "integer"}}];
return false;
}
var _valid0 = _errs7 === errors;
valid1 = _valid0;
ifClause0 = "else";
}
if(!valid1){
const err1 = {instancePath:instancePath+"/id",schemaPath:"#/properties/id/if",keyword:"if",params:{failingKeyword: ifClause0}};
if(vErrors === null){
vErrors = [err1];
}
else {
vErrors.push(err1);
}
errors++;
validate91.errors = vErrors;
return false;
}
var valid0 = _errs1 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.title !== undefined){
let data1 = data.title;
const _errs9 = errors;
if(errors === _errs9){
if(typeof data1 === "string"){
if(func2(data1) > 2000){
validate91.errors = [{instancePath:instancePath+"/title",schemaPath:"#/properties/title/maxLength",keyword:"maxLength",params:{limit: 2000}}];
return false;
}
else {
if(!pattern0.test(data1)){
validate91.errors = [{instancePath:instancePath+"/title",schemaPath:"#/properties/title/pattern",keyword:"pattern",params:{pattern: "\\S"}}];
return false;
}
}
}
else {
validate91.errors = [{instancePath:instancePath+"/title",schemaPath:"#/properties/title/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs9 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.description !== undefined){
let data2 = data.description;
const _errs11 = errors;
if(errors === _errs11){
if(typeof data2 === "string"){
if(func2(data2) > 100000){
validate91.errors = [{instancePath:instancePath+"/description",schemaPath:"#/properties/description/maxLength",keyword:"maxLength",params:{limit: 100000}}];
return false;
}
}
else {
validate91.errors = [{instancePath:instancePath+"/description",schemaPath:"#/properties/description/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs11 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.acceptanceCriteria !== undefined){
let data3 = data.acceptanceCriteria;
const _errs13 = errors;
if(errors === _errs13){
if(Array.isArray(data3)){
if(data3.length > 200){
validate91.errors = [{instancePath:instancePath+"/acceptanceCriteria",schemaPath:"#/properties/acceptanceCriteria/maxItems",keyword:"maxItems",params:{limit: 200}}];
return false;
}
else {
var valid2 = true;
const len0 = data3.length;
for(let i0=0; i0<len0; i0++){
let data4 = data3[i0];
const _errs15 = errors;
if(errors === _errs15){
if(typeof data4 === "string"){
if(func2(data4) > 20000){
validate91.errors = [{instancePath:instancePath+"/acceptanceCriteria/" + i0,schemaPath:"#/properties/acceptanceCriteria/items/maxLength",keyword:"maxLength",params:{limit: 20000}}];
return false;
}
else {
if(!pattern0.test(data4)){
validate91.errors = [{instancePath:instancePath+"/acceptanceCriteria/" + i0,schemaPath:"#/properties/acceptanceCriteria/items/pattern",keyword:"pattern",params:{pattern: "\\S"}}];
return false;
}
}
}
else {
validate91.errors = [{instancePath:instancePath+"/acceptanceCriteria/" + i0,schemaPath:"#/properties/acceptanceCriteria/items/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid2 = _errs15 === errors;
if(!valid2){
break;
}
}
}
}
else {
validate91.errors = [{instancePath:instancePath+"/acceptanceCriteria",schemaPath:"#/properties/acceptanceCriteria/type",keyword:"type",params:{type: "array"}}];
return false;
}
}
var valid0 = _errs13 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.priority !== undefined){
let data5 = data.priority;
const _errs17 = errors;
const _errs18 = errors;
let valid3 = false;
const _errs19 = errors;
if(!((typeof data5 == "number") && (isFinite(data5)))){
const err2 = {instancePath:instancePath+"/priority",schemaPath:"#/properties/priority/anyOf/0/type",keyword:"type",params:{type: "number"}};
if(vErrors === null){
vErrors = [err2];
}
else {
vErrors.push(err2);
}
errors++;
}
var _valid1 = _errs19 === errors;
valid3 = valid3 || _valid1;
if(!valid3){
const _errs21 = errors;
if(typeof data5 !== "string"){
const err3 = {instancePath:instancePath+"/priority",schemaPath:"#/properties/priority/anyOf/1/type",keyword:"type",params:{type: "string"}};
if(vErrors === null){
vErrors = [err3];
}
else {
vErrors.push(err3);
}
errors++;
}
var _valid1 = _errs21 === errors;
valid3 = valid3 || _valid1;
}
if(!valid3){
const err4 = {instancePath:instancePath+"/priority",schemaPath:"#/properties/priority/anyOf",keyword:"anyOf",params:{}};
if(vErrors === null){
vErrors = [err4];
}
else {
vErrors.push(err4);
}
errors++;
validate91.errors = vErrors;
return false;
}
else {
errors = _errs18;
if(vErrors !== null){
if(_errs18){
vErrors.length = _errs18;
}
else {
vErrors = null;
}
}
}
var valid0 = _errs17 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.passes !== undefined){
const _errs23 = errors;
if(typeof data.passes !== "boolean"){
validate91.errors = [{instancePath:instancePath+"/passes",schemaPath:"#/properties/passes/type",keyword:"type",params:{type: "boolean"}}];
return false;
}
var valid0 = _errs23 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.notes !== undefined){
let data7 = data.notes;
const _errs25 = errors;
if((typeof data7 !== "string") && (data7 !== null)){
validate91.errors = [{instancePath:instancePath+"/notes",schemaPath:"#/properties/notes/type",keyword:"type",params:{type: schema41.properties.notes.type}}];
return false;
}
if(errors === _errs25){
if(typeof data7 === "string"){
if(func2(data7) > 100000){
validate91.errors = [{instancePath:instancePath+"/notes",schemaPath:"#/properties/notes/maxLength",keyword:"maxLength",params:{limit: 100000}}];
return false;
}
}
}
var valid0 = _errs25 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.dependsOn !== undefined){
let data8 = data.dependsOn;
const _errs27 = errors;
if(errors === _errs27){
if(Array.isArray(data8)){
var valid4 = true;
const len1 = data8.length;
for(let i1=0; i1<len1; i1++){
let data9 = data8[i1];
const _errs29 = errors;
const _errs30 = errors;
let valid5 = true;
const _errs31 = errors;
if(typeof data9 !== "string"){
const err5 = {};
if(vErrors === null){
vErrors = [err5];
}
else {
vErrors.push(err5);
}
errors++;
}
var _valid2 = _errs31 === errors;
errors = _errs30;
if(vErrors !== null){
if(_errs30){
vErrors.length = _errs30;
}
else {
vErrors = null;
}
}
let ifClause1;
if(_valid2){
const _errs33 = errors;
if(typeof data9 !== "string"){
validate91.errors = [{instancePath:instancePath+"/dependsOn/" + i1,schemaPath:"#/properties/dependsOn/items/then/type",keyword:"type",params:{type: "string"}}];
return false;
}
var _valid2 = _errs33 === errors;
valid5 = _valid2;
ifClause1 = "then";
}
else {
const _errs35 = errors;
if(!(((typeof data9 == "number") && (!(data9 % 1) && !isNaN(data9))) && (isFinite(data9)))){
validate91.errors = [{instancePath:instancePath+"/dependsOn/" + i1,schemaPath:"#/properties/dependsOn/items/else/type",keyword:"type",params:{type: "integer"}}];
return false;
}
var _valid2 = _errs35 === errors;
valid5 = _valid2;
ifClause1 = "else";
}
if(!valid5){
const err6 = {instancePath:instancePath+"/dependsOn/" + i1,schemaPath:"#/properties/dependsOn/items/if",keyword:"if",params:{failingKeyword: ifClause1}};
if(vErrors === null){
vErrors = [err6];
}
else {
vErrors.push(err6);
}
errors++;
validate91.errors = vErrors;
return false;
}
var valid4 = _errs29 === errors;
if(!valid4){
break;
}
}
}
else {
validate91.errors = [{instancePath:instancePath+"/dependsOn",schemaPath:"#/properties/dependsOn/type",keyword:"type",params:{type: "array"}}];
return false;
}
}
var valid0 = _errs27 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
}
}
}
else {
validate91.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate91.errors = vErrors;
return errors === 0;
}


function validate90(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
let missing0;
if((data.userStories === undefined) && (missing0 = "userStories")){
validate90.errors = [{instancePath,schemaPath:"#/required",keyword:"required",params:{missingProperty: missing0}}];
return false;
}
else {
if(data.branchName !== undefined){
let data0 = data.branchName;
const _errs1 = errors;
if(errors === _errs1){
if(typeof data0 === "string"){
if(func2(data0) > 200){
validate90.errors = [{instancePath:instancePath+"/branchName",schemaPath:"#/properties/branchName/maxLength",keyword:"maxLength",params:{limit: 200}}];
return false;
}
else {
if(func2(data0) < 1){
validate90.errors = [{instancePath:instancePath+"/branchName",schemaPath:"#/properties/branchName/minLength",keyword:"minLength",params:{limit: 1}}];
return false;
}
else {
if(!pattern5.test(data0)){
validate90.errors = [{instancePath:instancePath+"/branchName",schemaPath:"#/properties/branchName/pattern",keyword:"pattern",params:{pattern: "^[^\\u0000]*$"}}];
return false;
}
}
}
}
else {
validate90.errors = [{instancePath:instancePath+"/branchName",schemaPath:"#/properties/branchName/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs1 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.userStories !== undefined){
let data1 = data.userStories;
const _errs3 = errors;
if(errors === _errs3){
if(Array.isArray(data1)){
if(data1.length > 2000){
validate90.errors = [{instancePath:instancePath+"/userStories",schemaPath:"#/properties/userStories/maxItems",keyword:"maxItems",params:{limit: 2000}}];
return false;
}
else {
if(data1.length < 1){
validate90.errors = [{instancePath:instancePath+"/userStories",schemaPath:"#/properties/userStories/minItems",keyword:"minItems",params:{limit: 1}}];
return false;
}
else {
var valid1 = true;
const len0 = data1.length;
for(let i0=0; i0<len0; i0++){
const _errs5 = errors;
if(!(validate91(data1[i0], {instancePath:instancePath+"/userStories/" + i0,parentData:data1,parentDataProperty:i0,rootData}))){
vErrors = vErrors === null ? validate91.errors : vErrors.concat(validate91.errors);
errors = vErrors.length;
}
var valid1 = _errs5 === errors;
if(!valid1){
break;
}
}
}
}
}
else {
validate90.errors = [{instancePath:instancePath+"/userStories",schemaPath:"#/properties/userStories/type",keyword:"type",params:{type: "array"}}];
return false;
}
}
var valid0 = _errs3 === errors;
}
else {
var valid0 = true;
}
}
}
}
else {
validate90.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate90.errors = vErrors;
return errors === 0;
}

exports.Settings = validate93;
const schema42 = {"description":"The blocks of Pi's settings that pi-goalctl reads.","type":"object","properties":{"goal":{"description":"Defaults for every goal.","allOf":[{"$ref":"#/definitions/GoalSettings"}]},"ralplan":{"description":"Defaults for the pipeline mode.","allOf":[{"$ref":"#/definitions/PipelineSpec"}]}}};
const schema43 = {"description":"The `goal` block of Pi's settings.","type":"object","properties":{"limits":{"description":"Default limits.","allOf":[{"$ref":"#/definitions/LimitsSpec"}]},"evaluator":{"description":"Default options of the evaluator.","allOf":[{"$ref":"#/definitions/EvaluatorSpec"}]},"worker":{"description":"Default options of the workers.","allOf":[{"$ref":"#/definitions/WorkerSpec"}]},"workerPrompt":{"description":"A Markdown file that replaces the worker prompt; relative to the workspace, or under ~/.","type":"string","minLength":1},"retryDelaysSec":{"description":"The waits after Pi's own retries have run out.","type":"array","items":{"type":"number","minimum":0,"maximum":2000000},"maxItems":100,"default":[30,120,480]},"inlineStart":{"description":"Remind the model to call create_goal when a message holds `/goal …` or a `goal:` line.","type":"boolean","default":true},"toolVisibility":{"description":"When the model sees the goal tools. `always` keeps the provider's cache.","enum":["always","after-first-goal"],"default":"always"},"socket":{"description":"Serve the contract on a local socket.","type":"boolean","default":false},"onStop":{"description":"A shell command that runs whenever the goal stops by itself, with `{goal}` as JSON on its input.","type":"string","maxLength":20000,"pattern":"^\\s*[^\\s\\u0000][^\\u0000]*$"}},"additionalProperties":false};

function validate94(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(func4.call(schema43.properties, key0))){
validate94.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.limits !== undefined){
const _errs2 = errors;
if(!(validate31(data.limits, {instancePath:instancePath+"/limits",parentData:data,parentDataProperty:"limits",rootData}))){
vErrors = vErrors === null ? validate31.errors : vErrors.concat(validate31.errors);
errors = vErrors.length;
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.evaluator !== undefined){
const _errs4 = errors;
if(!(validate33(data.evaluator, {instancePath:instancePath+"/evaluator",parentData:data,parentDataProperty:"evaluator",rootData}))){
vErrors = vErrors === null ? validate33.errors : vErrors.concat(validate33.errors);
errors = vErrors.length;
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.worker !== undefined){
const _errs6 = errors;
if(!(validate35(data.worker, {instancePath:instancePath+"/worker",parentData:data,parentDataProperty:"worker",rootData}))){
vErrors = vErrors === null ? validate35.errors : vErrors.concat(validate35.errors);
errors = vErrors.length;
}
var valid0 = _errs6 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.workerPrompt !== undefined){
let data3 = data.workerPrompt;
const _errs8 = errors;
if(errors === _errs8){
if(typeof data3 === "string"){
if(func2(data3) < 1){
validate94.errors = [{instancePath:instancePath+"/workerPrompt",schemaPath:"#/properties/workerPrompt/minLength",keyword:"minLength",params:{limit: 1}}];
return false;
}
}
else {
validate94.errors = [{instancePath:instancePath+"/workerPrompt",schemaPath:"#/properties/workerPrompt/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs8 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.retryDelaysSec !== undefined){
let data4 = data.retryDelaysSec;
const _errs10 = errors;
if(errors === _errs10){
if(Array.isArray(data4)){
if(data4.length > 100){
validate94.errors = [{instancePath:instancePath+"/retryDelaysSec",schemaPath:"#/properties/retryDelaysSec/maxItems",keyword:"maxItems",params:{limit: 100}}];
return false;
}
else {
var valid4 = true;
const len0 = data4.length;
for(let i0=0; i0<len0; i0++){
let data5 = data4[i0];
const _errs12 = errors;
if(errors === _errs12){
if((typeof data5 == "number") && (isFinite(data5))){
if(data5 > 2000000 || isNaN(data5)){
validate94.errors = [{instancePath:instancePath+"/retryDelaysSec/" + i0,schemaPath:"#/properties/retryDelaysSec/items/maximum",keyword:"maximum",params:{comparison: "<=", limit: 2000000}}];
return false;
}
else {
if(data5 < 0 || isNaN(data5)){
validate94.errors = [{instancePath:instancePath+"/retryDelaysSec/" + i0,schemaPath:"#/properties/retryDelaysSec/items/minimum",keyword:"minimum",params:{comparison: ">=", limit: 0}}];
return false;
}
}
}
else {
validate94.errors = [{instancePath:instancePath+"/retryDelaysSec/" + i0,schemaPath:"#/properties/retryDelaysSec/items/type",keyword:"type",params:{type: "number"}}];
return false;
}
}
var valid4 = _errs12 === errors;
if(!valid4){
break;
}
}
}
}
else {
validate94.errors = [{instancePath:instancePath+"/retryDelaysSec",schemaPath:"#/properties/retryDelaysSec/type",keyword:"type",params:{type: "array"}}];
return false;
}
}
var valid0 = _errs10 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.inlineStart !== undefined){
const _errs14 = errors;
if(typeof data.inlineStart !== "boolean"){
validate94.errors = [{instancePath:instancePath+"/inlineStart",schemaPath:"#/properties/inlineStart/type",keyword:"type",params:{type: "boolean"}}];
return false;
}
var valid0 = _errs14 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.toolVisibility !== undefined){
let data7 = data.toolVisibility;
const _errs16 = errors;
if(!((data7 === "always") || (data7 === "after-first-goal"))){
validate94.errors = [{instancePath:instancePath+"/toolVisibility",schemaPath:"#/properties/toolVisibility/enum",keyword:"enum",params:{allowedValues: schema43.properties.toolVisibility.enum}}];
return false;
}
var valid0 = _errs16 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.socket !== undefined){
const _errs17 = errors;
if(typeof data.socket !== "boolean"){
validate94.errors = [{instancePath:instancePath+"/socket",schemaPath:"#/properties/socket/type",keyword:"type",params:{type: "boolean"}}];
return false;
}
var valid0 = _errs17 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.onStop !== undefined){
let data9 = data.onStop;
const _errs19 = errors;
if(errors === _errs19){
if(typeof data9 === "string"){
if(func2(data9) > 20000){
validate94.errors = [{instancePath:instancePath+"/onStop",schemaPath:"#/properties/onStop/maxLength",keyword:"maxLength",params:{limit: 20000}}];
return false;
}
else {
if(!pattern4.test(data9)){
validate94.errors = [{instancePath:instancePath+"/onStop",schemaPath:"#/properties/onStop/pattern",keyword:"pattern",params:{pattern: "^\\s*[^\\s\\u0000][^\\u0000]*$"}}];
return false;
}
}
}
else {
validate94.errors = [{instancePath:instancePath+"/onStop",schemaPath:"#/properties/onStop/type",keyword:"type",params:{type: "string"}}];
return false;
}
}
var valid0 = _errs19 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
}
}
}
}
}
}
else {
validate94.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate94.errors = vErrors;
return errors === 0;
}


function validate93(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
if(data.goal !== undefined){
const _errs1 = errors;
if(!(validate94(data.goal, {instancePath:instancePath+"/goal",parentData:data,parentDataProperty:"goal",rootData}))){
vErrors = vErrors === null ? validate94.errors : vErrors.concat(validate94.errors);
errors = vErrors.length;
}
var valid0 = _errs1 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.ralplan !== undefined){
const _errs3 = errors;
if(!(validate41(data.ralplan, {instancePath:instancePath+"/ralplan",parentData:data,parentDataProperty:"ralplan",rootData}))){
vErrors = vErrors === null ? validate41.errors : vErrors.concat(validate41.errors);
errors = vErrors.length;
}
var valid0 = _errs3 === errors;
}
else {
var valid0 = true;
}
}
}
else {
validate93.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate93.errors = vErrors;
return errors === 0;
}

exports.DialogAnswer = validate100;
const schema44 = {"description":"The answer to a dialog. With none of these set, it is declined.","type":"object","properties":{"value":{"description":"For select, input and editor.","type":"string"},"confirmed":{"description":"For confirm.","type":"boolean"},"cancelled":{"description":"Declines any dialog.","type":"boolean"}},"additionalProperties":false};

function validate100(data, {instancePath="", parentData, parentDataProperty, rootData=data}={}){
let vErrors = null;
let errors = 0;
if(errors === 0){
if(data && typeof data == "object" && !Array.isArray(data)){
const _errs1 = errors;
for(const key0 in data){
if(!(((key0 === "value") || (key0 === "confirmed")) || (key0 === "cancelled"))){
validate100.errors = [{instancePath,schemaPath:"#/additionalProperties",keyword:"additionalProperties",params:{additionalProperty: key0}}];
return false;
break;
}
}
if(_errs1 === errors){
if(data.value !== undefined){
const _errs2 = errors;
if(typeof data.value !== "string"){
validate100.errors = [{instancePath:instancePath+"/value",schemaPath:"#/properties/value/type",keyword:"type",params:{type: "string"}}];
return false;
}
var valid0 = _errs2 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.confirmed !== undefined){
const _errs4 = errors;
if(typeof data.confirmed !== "boolean"){
validate100.errors = [{instancePath:instancePath+"/confirmed",schemaPath:"#/properties/confirmed/type",keyword:"type",params:{type: "boolean"}}];
return false;
}
var valid0 = _errs4 === errors;
}
else {
var valid0 = true;
}
if(valid0){
if(data.cancelled !== undefined){
const _errs6 = errors;
if(typeof data.cancelled !== "boolean"){
validate100.errors = [{instancePath:instancePath+"/cancelled",schemaPath:"#/properties/cancelled/type",keyword:"type",params:{type: "boolean"}}];
return false;
}
var valid0 = _errs6 === errors;
}
else {
var valid0 = true;
}
}
}
}
}
else {
validate100.errors = [{instancePath,schemaPath:"#/type",keyword:"type",params:{type: "object"}}];
return false;
}
}
validate100.errors = vErrors;
return errors === 0;
}
